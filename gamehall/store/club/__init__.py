"""What is kept about members. Each job takes `Sql`, and is written once for both kinds of store."""
