"""Charts as figure files, through matplotlib. Importing this folder imports matplotlib."""
