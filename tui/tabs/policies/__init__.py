"""Several policies compared over many runs."""
