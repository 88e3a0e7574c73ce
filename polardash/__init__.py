"""How polarized is a conversation, between whom, about what, and who drives it?"""
