import json

import pytest

from gamehall.cli import main


@pytest.fixture
def arena(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, form="json", status=0):
        assert main(["arena", "--seed=1", "--jobs=1", f"--format={form}", *words]) == status
        out, err = capsys.readouterr()
        return err if status == 2 else json.loads(out) if form == "json" else out

    return run
