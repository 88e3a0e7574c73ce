"""The stages of the analysis, and the Study that runs them and keeps their results."""
