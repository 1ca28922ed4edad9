"""The terminal app and its reports. Its interface is the command line; nothing here is public."""

__version__ = "0.1.0"
