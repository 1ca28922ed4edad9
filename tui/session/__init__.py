"""What is showing, what each key does to it, and saving it. No Textual here or below."""
