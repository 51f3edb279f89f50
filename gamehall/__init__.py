"""A Twisted server for turn-based table games. Games import from `gamehall.kit`."""
