"""Each worse arm's pulls, beside the bounds of theory."""
