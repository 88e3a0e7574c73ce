"""What is kept on disk: the workspace of data sets, and results keyed by content."""
