"""Getting files into the workspace."""
