"""A private PostgreSQL for the tests, on loopback."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psycopg

from tests.support import free_port, need

PASSWORD = "open-sesame"


class Postgres:
    def __init__(self):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True)
        self.pg_ctl = need("pg_ctl", *map(str, installed), install="apt install postgresql")
        self.folder = Path(tempfile.mkdtemp(prefix="gamehall-postgres-"))
        self.port = free_port()
        self.user = {}
        self._databases = count()
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            nobody = pwd.getpwnam("nobody")
            self.user = {"user": nobody.pw_uid, "group": nobody.pw_gid}
            for path in self.folder, self.folder / "password":
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        self._ctl("init", "-o", "-U hall -A password --pwfile password -E UTF8 --no-locale -N")
        self.start()

    def start(self):
        settings = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self._ctl("start", "-l", "log", "-o", settings)

    def stop(self, mode="fast"):
        self._ctl("stop", "-m", mode)

    def remove(self):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://hall:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        name = f"hall{next(self._databases)}"
        sql(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _ctl(self, *words):
        command = [self.pg_ctl, "-D", "data", "-s", *words]
        subprocess.run(command, cwd=self.folder, check=True, **self.user)


class DatabaseClock:
    """Lets a test move the clock that one database's new connections see, even while it is down."""

    def __init__(self, postgres, url):
        name = url.rpartition("/")[2]
        self._file = postgres.folder / f"{name}.leap"
        self._leaps = {}
        self.leap(0)
        for function in "now", "clock_timestamp", "pg_postmaster_start_time":
            sql(
                url,
                f"""CREATE FUNCTION {function}() RETURNS timestamptz LANGUAGE sql AS $$
                SELECT at + interval '1 second' * (
                    SELECT coalesce(sum(value::float8), 0)
                    FROM json_each_text(pg_read_file('{self._file}')::json)
                    WHERE at > to_timestamp(key::float8)
                ) FROM pg_catalog.{function}() AS at $$""",
            )
        sql(url, f"ALTER DATABASE {name} SET search_path = public, pg_catalog")

    def leap(self, seconds):
        """Whatever began before keeps its earlier time."""
        self._leaps[time.time()] = seconds
        self._file.with_suffix(".new").write_text(json.dumps(self._leaps))
        self._file.with_suffix(".new").replace(self._file)


def sql(url, query, *values):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(query, values or None)
        return cursor.fetchall() if cursor.description else None
