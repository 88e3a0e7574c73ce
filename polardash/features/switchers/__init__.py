"""The accounts that change side or community between two periods."""
