"""Which ties make the network when the user has not said."""

from polardash.core.dataset import Dataset

# Reposts mean agreement, so they are preferred until other ties outnumber them this many times.
_OUTNUMBERED = 10


def usual_relation(data: Dataset) -> str:
    """Reposts, or else the commoner of replies and quotes. Mentions say too little of sides."""
    receipt = data.facts.receipt
    # The receipt settles most data sets without their posts being read.
    if receipt.get("reposts", 0) >= max(receipt.get("replies", 0), receipt.get("quotes", 0)):
        return "repost"
    counts = {name: len(data.ties(name).post) for name in ("reply", "quote")}
    commoner = max(counts, key=counts.__getitem__)
    reposts = len(data.ties_of_any_sign("repost").post)
    return commoner if counts[commoner] > _OUTNUMBERED * reposts else "repost"
