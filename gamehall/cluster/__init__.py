"""Several nodes as one hall. The store decides who owns a table; these modules act on that."""
