"""Rao et al.'s dimensions: labels from links, and methods that carry them to every account."""
