"""What a tab has to say, as plain data: sections, tables and charts."""
