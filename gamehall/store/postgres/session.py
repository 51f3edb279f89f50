"""Connections to PostgreSQL: making them, migrating, and using one from a thread of its own."""

import os
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from twisted.internet.defer import Deferred

from gamehall.store import encoding
from gamehall.store.interfaces import StoreError
from gamehall.store.worker import Worker

T = TypeVar("T")
Connection = psycopg.Connection[tuple[Any, ...]]

#: A database that has gone silent is noticed in seconds. The URL may say otherwise.
_DEFAULTS = {
    "application_name": "gamehall",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "1",
    "tcp_user_timeout": "10000",
}
_SETTINGS = """
    SET default_transaction_isolation = 'read committed';
    SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
_MIGRATION_LOCK = int.from_bytes(b"gamehall")


class Database:
    """Where the database is. Nothing that it says includes the password."""

    def __init__(self, url: str) -> None:
        # libpq quotes the parts of a URL that it cannot use, and a password with an unescaped
        # character in it turns up as a host, a port or a database.
        unreadable = StoreError(
            "the store's URL cannot be read: it is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any of @ : / ? # % in the password percent-encoded"
        )
        try:
            given = conninfo_to_dict(url)
        except (psycopg.Error, ValueError):
            raise unreadable from None
        ports = str(given.get("port", "")).replace(",", "")
        if (ports and not ports.isdecimal()) or "@" in f"{given.get('host')}{given.get('dbname')}":
            raise unreadable
        self._parameters: dict[str, Any] = {**_DEFAULTS, **given, "client_encoding": "UTF8"}
        self._password = str(given.get("password") or os.environ.get("PGPASSWORD", ""))

    def connect(self) -> Connection:
        db = psycopg.connect(autocommit=True, **self._parameters)
        db.execute(_SETTINGS)
        return db

    def explain(self, error: Exception) -> str:
        if not isinstance(error, psycopg.Error):
            return encoding.explain(error)
        # Further lines quote the statement's values, among which are seeds.
        line = str(error).partition("\n")[0]
        return f"PostgreSQL: {line.replace(self._password, '***') if self._password else line}"


def migrate(db: Connection) -> bytes:
    """Bring the schema up to date, once however many nodes try; and give the hall's secret."""
    scripts = encoding.migrations(__package__)
    [[charset]] = db.execute("SHOW server_encoding")
    if charset not in ("UTF8", "SQL_ASCII"):
        raise StoreError(f"the database's encoding is {charset}: create it with ENCODING UTF8")
    with db.transaction():
        db.execute("SET LOCAL idle_in_transaction_session_timeout = '10s'")
        db.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
        [[exists]] = db.execute("SELECT to_regclass('gamehall_hall')")
        rows = db.execute("SELECT version, secret FROM gamehall_hall").fetchall() if exists else []
        if exists and len(rows) != 1:
            raise StoreError("the store is damaged: restore it from a backup")
        version, secret = rows[0] if rows else (0, secrets.token_bytes(32))
        if version > len(scripts):
            raise StoreError(
                "the store is newer than this gamehall "
                f"(its version is {version}, and ours {len(scripts)}): upgrade gamehall"
            )
        if version < len(scripts):
            db.execute("".join(scripts[version:]))
            db.execute("DELETE FROM gamehall_hall")
            db.execute("INSERT INTO gamehall_hall VALUES (%s, %s)", [len(scripts), secret])
    return bytes(secret)


class Session:
    """A connection that comes back when the database does. Every job must be safe to repeat."""

    def __init__(self, reactor: Any, database: Database, name: str) -> None:
        self._database = database
        self._db: Connection | None = None
        self._worker = Worker(reactor, name, database.explain)
        self.idle = self._worker.idle

    def run(self, job: Callable[..., T], *args: Any) -> Deferred[T]:
        """Call the job with the connection, and then these arguments."""
        return self._worker.run(self._run, job, args)

    def close(self) -> Deferred[None]:
        return self._worker.stop(self._disconnect)

    def _run(self, job: Callable[..., T], args: tuple[Any, ...]) -> T:
        if self._db is not None and not self._db.closed:
            try:
                return job(self._db, *args)
            except psycopg.errors.ReadOnlySqlTransaction:
                self._disconnect()  # Another server may have become the primary.
            except psycopg.OperationalError:
                if not self._db.closed:
                    raise
        self._db = self._database.connect()
        return job(self._db, *args)

    def _disconnect(self) -> None:
        if self._db is not None:
            self._db.close()
