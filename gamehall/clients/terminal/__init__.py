"""A card table in the terminal, on the classic wire. It shows and asks what it is told to."""
