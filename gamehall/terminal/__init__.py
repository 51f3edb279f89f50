"""Any game in a terminal, on the JSON protocol. It shows and asks what it is told to."""
