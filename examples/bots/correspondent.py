"""Moves in each slow game that waits for a member: python correspondent.py [HOST:PORT]"""

import os
import sys

from gamehall.client import Client

with Client(*sys.argv[1:]) as client:
    client.sign_in(os.environ["GAMEHALL_KEY"])
    for table in client.mine().tables:
        if table.due:
            client.join(table=table.code)
            while client.prompt is None:
                client.receive(5)
            client.answer(client.prompt.default)
            client.leave()
            print(f"Moved at {table.title}.")
