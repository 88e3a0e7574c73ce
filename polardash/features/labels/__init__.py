"""Posts labelled by the user, and those labels extended to all."""
