"""Proof that a conversion computes what the original does."""
