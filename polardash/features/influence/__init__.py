"""Who drives the conversation, and each account's profile."""
