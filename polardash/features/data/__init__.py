"""What was imported, and what it supports."""
