"""Pages for conversations of replies and plain posts: threads, and sides from text."""
