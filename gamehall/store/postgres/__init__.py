"""The store that several nodes can share. Only this package imports psycopg."""
