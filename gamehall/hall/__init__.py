"""Who sits where, and whose turn it is. The hall knows no bytes and no one game."""
