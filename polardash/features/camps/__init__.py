"""Which side and camp each account is in, and what says so."""
