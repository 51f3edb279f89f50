"""A push service on this machine, which also holds the browser's keys and so can read a push."""

import json
import os
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def _encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def _decoded(text):
    return urlsafe_b64decode(text + "==")


def _key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class PushService(ThreadingHTTPServer):
    """A path that is a number is answered with that status, and /slow is not answered."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self._private, self._secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._private.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.pushes, self.over = [], Event()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.over.set()
        self.shutdown()
        self.server_close()

    def subscription(self, path="201"):
        keys = {"p256dh": _encoded(self._point), "auth": _encoded(self._secret)}
        return {"endpoint": f"{self.origin}/{path}", **keys}

    def read(self, body):
        """By RFC 8291, with none of the code that the server uses."""
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._private.exchange(ec.ECDH(), _key(sender))
        info = b"WebPush: info\0" + self._point + sender
        seed = HKDF(SHA256(), 32, self._secret, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(seed)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(seed)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")[:-1])


def _signed(authorization):
    """The key and the claims of a VAPID header whose signature is good."""
    token, key = re.fullmatch(r"vapid t=(.+), ?k=(.+)", authorization).groups()
    said, _, signature = token.rpartition(".")
    r, s = (int.from_bytes(_decoded(signature)[at : at + 32]) for at in (0, 32))
    _key(_decoded(key)).verify(encode_dss_signature(r, s), said.encode(), ec.ECDSA(SHA256()))
    return {"key": key, **json.loads(_decoded(said.partition(".")[2]))}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.server.read(self.rfile.read(int(self.headers["Content-Length"])))
        about = {"path": self.path, "data": data, "headers": self.headers}
        self.server.pushes.append(about | _signed(self.headers["Authorization"]))
        if self.path == "/slow":
            self.server.over.wait()
            return
        self.send_response(int(self.path[1:]))
        self.send_header("Location", f"{self.server.origin}/200")
        self.end_headers()

    def log_message(self, *words):
        pass
