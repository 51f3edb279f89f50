"""What the arena and events for people share: drawing tables, scoring games, and standings."""
