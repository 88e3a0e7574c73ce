"""Pretrained models, the optional extra `models`: fetching their files, and running them."""
