"""Tournaments for members: rounds at tables, solo events, and the deal of the day."""
