"""A report as character cells, as text files, and as figure files."""
