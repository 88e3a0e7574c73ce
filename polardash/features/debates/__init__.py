"""Debates: whether replies run across a divide, and the sides where they do."""
