"""Words and numbers as they are shown: the catalogues, safe text, and errors."""
