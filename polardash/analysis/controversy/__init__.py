"""Controversy measures, their null models and the verdict."""
