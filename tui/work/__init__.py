"""Running experiments: in the app's worker thread, or to the end for a report."""
