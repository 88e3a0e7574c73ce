"""What a pseudonymous view may show."""

HIDDEN = "[hidden]"
