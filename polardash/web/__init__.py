"""The dashboard: a shell and a filter bar around pages of panels."""
