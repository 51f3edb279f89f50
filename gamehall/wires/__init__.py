"""Bytes to requests, and events to bytes: a folder or file for each wire."""
