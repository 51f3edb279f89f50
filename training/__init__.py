"""Trains the networks of the expert Hearts robot. See docs/robots.md."""
