"""A hall behind nginx.conf, run by gamehall.service. Copy it to /etc/gamehall and edit it.

The store and the admin key are in the working folder, unless GAMEHALL_STORE names another store.
"""

from twisted.application.service import Application

from gamehall.server import service

flags = [
    # nginx passes on the page and WebSocket here, with X-Forwarded-For.
    "--listen=tcp:8997:interface=127.0.0.1",
    "--trust-proxy=127.0.0.1",
    "--origin=https://games.example.org",
    # And the classic, Bazaar and JSON-lines wires here, with the PROXY protocol.
    "--listen=haproxy:tcp:8998:interface=127.0.0.1",
    "--admin=tcp:9197:interface=127.0.0.1",
    "--log-format=json",
]

application = Application("gamehall")
service(flags).setServiceParent(application)
