"""The conversation at a glance."""
