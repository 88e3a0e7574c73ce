"""Drawings, their colours and their wording. They know no study."""
