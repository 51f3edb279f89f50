"""The operator's end of the admin port."""

import re
import socket
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import unquote, urlsplit

import msgspec

from gamehall.admin.messages import MISSING, Command, Lengthy
from gamehall.kit import Refusal

#: Seconds for any command that is not lengthy.
PATIENCE = 30

_TCP = re.compile(r"(?:tcp6?:)?(?:port=)?(\d+)(?::(\w+=.*))?", re.IGNORECASE)
_INTERFACE = re.compile(r"interface=((?:\\.|[^:])+)")
_UNIX = re.compile(r"unix:(?:address=)?([^:]+)", re.IGNORECASE)


def send(address: str, key: str, command: Command) -> tuple[bytes, str]:
    """The server's answer, and what it says of any nodes that the command did not reach.

    `address` is what `--admin` was given, HOST:PORT or a URL.
    """
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    try:
        body = msgspec.json.encode(command)
    except UnicodeError:
        raise Refusal("the command is not valid UTF-8") from None
    try:
        with closing(HTTPConnection("admin")) as connection:
            connection.sock = _connect(address.strip())
            connection.sock.settimeout(None if isinstance(command, Lengthy) else PATIENCE)
            connection.request("POST", "/command", body, headers)
            response = connection.getresponse()
            answer = response.read()
    except (OSError, HTTPException) as error:
        why = getattr(error, "strerror", None) or error
        raise Refusal(f"no answer from an admin port at {address}: {why}") from None
    if response.status in (404, 405):
        raise Refusal(f"{address} is not an admin port: give what the server has for --admin")
    if response.status != 200:
        raise Refusal(" ".join(answer.decode(errors="replace").split())[:500])
    return answer, unquote(response.getheader(MISSING, ""))


def _connect(address: str) -> socket.socket:
    if unix := _UNIX.match(address):
        with socket.socket(socket.AF_UNIX) as local:
            local.settimeout(PATIENCE)
            local.connect(unix[1])
            return local.dup()
    try:
        url = urlsplit(_as_url(address))
        if url.scheme not in ("http", "https") or not url.hostname or not url.port:
            raise ValueError(address)
        plain = socket.create_connection((url.hostname, url.port), PATIENCE)
    except ValueError:
        forms = "PORT, HOST:PORT, https://HOST:PORT or unix:PATH"
        raise Refusal(f"{address!r} is not an address: write {forms}") from None
    if url.scheme == "https":
        return ssl.create_default_context().wrap_socket(plain, server_hostname=url.hostname)
    return plain


def _as_url(address: str) -> str:
    if tcp := _TCP.fullmatch(address):
        interface = _INTERFACE.search(tcp[2] or "")
        host = interface[1].replace("\\", "") if interface else "localhost"
        return f"http://[{host}]:{tcp[1]}" if ":" in host else f"http://{host}:{tcp[1]}"
    return address if "://" in address else f"http://{address}"
