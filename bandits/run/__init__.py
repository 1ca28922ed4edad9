"""One run: moving in it, the record of its pulls, and its moments of interest."""
