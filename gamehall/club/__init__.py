"""A hall that remembers people: members, their results and ratings, and slow games."""
