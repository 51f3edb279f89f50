"""A private PostgreSQL for the tests, on loopback."""

import os
import pwd
import shutil
import subprocess
import tempfile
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


def sql(url, query, *values):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(query, values or None)
        return cursor.fetchall() if cursor.description else None
