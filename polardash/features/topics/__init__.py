"""What the texts are about, and how each topic travels."""
