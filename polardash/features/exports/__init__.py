"""The whole tables of accounts, posts and ties."""
