"""The default store: one SQLite file, held by one server."""
