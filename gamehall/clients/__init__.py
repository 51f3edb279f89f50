"""Programs on the client's side of a wire. They know the protocols, and no game's rules."""
