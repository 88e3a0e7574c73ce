"""Echo chambers: what accounts post, against what reaches them."""
