"""The network of accounts, and each account's rank in it."""
