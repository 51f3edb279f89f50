"""The web page, its sounds and the HTTP API."""
