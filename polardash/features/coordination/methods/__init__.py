"""Tests of whether accounts act together more than chance explains."""
