"""Is the conversation polarized?"""
