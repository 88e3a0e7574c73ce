"""The texts' words, hashtags, links and languages, and the keyword filter."""
