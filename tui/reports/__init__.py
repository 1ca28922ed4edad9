"""Results as tables and observations, which screens and files both show. No Textual here."""
