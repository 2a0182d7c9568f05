"""Recipes: what the user's Java code did before and after the network, as further ops of its graph."""
