"""How the camps speak to each other: affective polarization."""
