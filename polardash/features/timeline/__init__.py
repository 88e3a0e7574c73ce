"""How the conversation changes over time, and how much of that is noise."""
