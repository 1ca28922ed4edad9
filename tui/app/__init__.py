"""The Textual side: keys in, frames out, dialogs, themes, and the workarounds for terminals."""
