"""What leaves the dashboard: the story as one HTML file or as slides, figures, and the network."""
