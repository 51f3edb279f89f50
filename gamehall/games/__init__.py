"""The games that come with the server. Each is a plugin like any other."""
