"""The loads on our server that `gamehall load` does not offer: under TLS, and against robots."""

import socket
import ssl
import subprocess
from pathlib import Path

from gamehall.client.address import Address
from gamehall.hall.messages import OpenRequest, Request
from gamehall.load.websocket import WebSocketPlayer


class TLSAddress(Address):
    def connect(self) -> socket.socket:
        """TLS 1.2, because the tickets that follow a handshake of 1.3 would pass for an end."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        return context.wrap_socket(super().connect())


def tls_endpoint(folder: Path) -> str:
    """On loopback, with a certificate that is made for the run."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return f"ssl:0:interface=127.0.0.1:privateKey={key}:certKey={certificate}"


class Soloist(WebSocketPlayer):
    """Has a table to itself, with three experts."""

    def login(self) -> Request:
        return OpenRequest(self.name, self.crowd.game, robot="expert", fill=True)
