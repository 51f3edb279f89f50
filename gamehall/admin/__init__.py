"""The operator's side of a running server: metrics, health and commands."""
