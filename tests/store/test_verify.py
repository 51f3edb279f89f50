import json
from hashlib import sha256

import pytest
from msgspec import structs

from gamehall.cli import main
from gamehall.store.export import export
from gamehall.store.records import StoredMatch, Tenure
from tests.store.support import NAMES, SEED, STEPS, Game

GAME = Game("SECRETCODE")
HASH = sha256(SEED).hexdigest()


@pytest.fixture
def document():
    return json.loads(export(GAME.whole()))


@pytest.fixture
def verify(tmp_path, capsys):
    def run(content, *flags):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (tmp_path / "game.json").write_bytes(data)
        status = main(["verify", str(tmp_path / "game.json"), *flags])
        return status, "".join(capsys.readouterr())

    return run


def test_an_export_has_the_seed_and_every_step_but_not_the_tables_code(document):
    assert (document["seed"], document["seed_hash"]) == (SEED.hex(), HASH)
    assert (document["names"], len(document["steps"])) == (NAMES, len(STEPS))
    assert list(document["steps"][0]) == ["seat", "answer", "events", "by"]
    assert GAME.code not in json.dumps(document)


def test_an_export_says_who_played_and_verify_says_that_it_cannot_check_that(verify):
    record = GAME.whole().record
    ending = structs.replace(record.ending, tenures=[Tenure(1, "Zoë", "", 7)])
    steps = [structs.replace(s, by=None if s.seat is None else "standin") for s in STEPS]
    stored = StoredMatch(structs.replace(record, ending=ending), steps)
    document = json.loads(export(stored))
    assert document["tenures"] == [{"seat": 1, "name": "Zoë", "robot": "", "first": 7}]
    assert [step["by"] for step in document["steps"]] == [step.by for step in steps]
    status, said = verify(document)
    assert (status, "the names" in said, "not checked" in said) == (0, True, True)


@pytest.mark.parametrize("count", [0, 1, 200, 201, 450])
def test_an_export_of_any_length_is_one_document(count):
    steps = (STEPS * 10)[:count]
    document = json.loads(export(StoredMatch(GAME.whole().record, steps)))
    assert [step["answer"] for step in document["steps"]] == [step.answer for step in steps]


def test_a_live_game_cannot_be_exported():
    with pytest.raises(ValueError, match="secret"):
        export(StoredMatch(GAME.record, STEPS))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_verifies_however_it_was_saved(verify, document, encoding):
    text = json.dumps(document, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    status, said = verify(text.encode(encoding), "--hash", f" {HASH.upper()} ")
    assert (status, said.startswith("verified"), HASH in said) == (0, True, True)


def test_an_abandoned_game_verifies_as_far_as_it_went(verify, document):
    status, said = verify(document | {"steps": document["steps"][:9], "result": None})
    assert (status, "abandoned" in said) == (0, True)


def test_a_hash_other_than_the_one_shown_fails(verify, document):
    assert verify(document, "--hash", "00" * 32)[0] == 1


def test_a_hash_that_was_cut_short_accuses_nobody(verify, document):
    status, said = verify(document, "--hash", document["seed_hash"][:12])
    assert (status, "64 hexadecimal digits" in said) == (2, True)


def test_an_error_that_was_saved_in_place_of_a_game_is_shown(verify):
    assert "begins 'there is no finished game" in verify(b"there is no finished game")[1]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda d: d.update(seed="00" * 32), "hash"),
        (lambda d: d.update(seed="zz"), "hexadecimal"),
        (lambda d: d.update(seed="00", seed_hash=sha256(b"\0").hexdigest()), "another outcome"),
        (lambda d: d["steps"][7].update(answer=["ZZ"]), "step 8 is now refused"),
        (lambda d: d["steps"][7].update(seat=77), "step 8"),
        (lambda d: d["steps"].pop(), "result"),
        (lambda d: d["steps"].append(d["steps"][0]), "does not replay"),
        (lambda d: d["result"].update(totals=[0, 0, 0, 0]), "result"),
        (lambda d: d["settings"].update(seats=9), "seats must be"),
    ],
)
def test_a_tampered_export_fails(verify, document, change, why):
    change(document)
    status, said = verify(document)
    assert (status, said.count("\n")) == (1, 1)
    assert why in said


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"format_version": 2}, "newer gamehall"),
        ({"rules_version": 99}, "version 99"),
        ({"game": "gone"}, "no game 'gone'"),
        ({"steps": 3}, "$.steps"),
    ],
)
def test_what_cannot_be_checked_is_refused(verify, document, change, why):
    status, said = verify(document | change)
    assert (status, said.count("\n")) == (2, 1)
    assert why in said


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff\xfe\x00", b"<html>", b"[" * 100_000], ids=len)
def test_a_file_that_is_no_export_is_refused(verify, data):
    status, said = verify(data)
    assert (status, "is not an exported game" in said) == (2, True)
