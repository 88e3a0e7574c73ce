"""Who acts in concert, and what is left without them."""
