"""Tools for those who work on gamehall."""
