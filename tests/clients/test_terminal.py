import os
import pty
import re
import select
import subprocess
import termios

import msgspec
import pytest

from gamehall.cli import main
from gamehall.client import Client
from gamehall.client import messages as m
from gamehall.kit import Place, Prompt, Refusal, Result, View, cards, die, disc, events, face, tile
from gamehall.kit.book import rule_book
from gamehall.kit.match import Match
from gamehall.kit.prompts import Number
from gamehall.kit.words import plain
from gamehall.plugins import find_games
from gamehall.terminal import sitting
from gamehall.terminal.drawing import Drawing
from gamehall.terminal.question import Question
from gamehall.testing import Position
from tests.kit.support import after, game
from tests.support import BIN, EXAMPLES, wait_for

GAMES = find_games(EXAMPLES).named
SHORT = {"bazaar": ["rounds=8"], "gin": ["deals=1"], "euchre": ["deals=2"], "holdem": ["seats=3"]}
SHORT |= {"checkers": ["quiet=5"], "threads": ["rounds=1"]}


def play(port, *flags, typed="", **env):
    command = [BIN / "gamehall", "play", str(port), *flags]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, timeout=60, env=os.environ | env
    )


def shown(listener, *messages):
    """What the client prints when a server sends these, and hangs up."""
    command = [BIN / "gamehall", "play", str(listener.getsockname()[1]), "--name", "Ann"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as client:
        with listener.accept()[0] as peer:
            peer.recv(1000)
            peer.sendall(b"".join(msgspec.json.encode(each) + b"\n" for each in messages))
        return client.stdout.read().decode()


def table_of(*names, code="T"):
    seats = [{"name": name, "status": "present", "robot": None, "again": False} for name in names]
    table = {"code": code, "game": "game", "title": "Game", "public": False, "state": "playing"}
    rest = {"watchers": 0, "clock": 0, "match": None, "seed_hash": None, "seed": None}
    described = {"type": "table", "table": {**table, "settings": {}, "seats": seats}, **rest}
    return m.SeatedMessage(code, 0, "token"), described


def drawn(table, names=("Ann", "Bob")):
    prompt = table.prompt
    drawing = Drawing(names, prompt.seat, True)
    lines = drawing.table(table.view.seen_by(prompt.seat), prompt, True)
    return "".join(f"{line.plain.rstrip()}\n" for line in lines)


def test_a_pipe_plays_two_games_against_robots(hall):
    game = "any\n" * 14
    typed = f"\ufeffAnn!\r\n Ann \r\n/Robots\r\nsay good luck\nas as as\nwhat\n{game}y\n{game}n\n"
    done = play(hall.port, "--table", "piped", typed=typed)
    assert (done.returncode, done.stderr) == (0, "")
    for words in ["A name is 1 to 16", "Ann (you)", "<Ann> good luck", "Type a rank and a suit"]:
        assert words in done.stdout
    assert done.stdout.count("takes the trick") == 26
    assert done.stdout.count("You receive") == done.stdout.count("The game goes to") == 2
    assert "\x1b" not in done.stdout


def test_a_player_mutes_another_but_only_the_host_locks(hall):
    with Client(str(hall.port)) as bob:
        code = bob.open("Bob").code
        done = play(hall.port, "--table", code, "--name=Ann", typed="mute 1\nmute Bob\nlock\n")
    for words in "Muted: Bob", "A seat's number is 1 to 4", "Only the host, Bob":
        assert words in done.stdout


def test_a_token_takes_the_seat_back_and_a_bid_is_a_choice(hall):
    first = play(hall.port, "--name", "Ann", "--game", "Spades", "--table", "bids", "--robots")
    token = re.search(r"--token=\S+", first.stdout)[0]
    done = play(hall.port, token, typed="14\nNIL\nany\n", PYTHONIOENCODING="ascii")
    assert "Ann (you)" in done.stdout
    assert "Choose one of: Nil, 1, 2" in done.stdout
    assert re.search(r"Your hand: .*\[\w+[CDHS]\].*\n(Lead|Play)", done.stdout)


def test_in_a_terminal_suits_have_colours_and_keys_edit_the_line(hall):
    ours, theirs = pty.openpty()
    mode, seen = termios.tcgetattr(theirs), bytearray()

    def sees(words):
        while select.select([ours], [], [], 0)[0]:
            seen.extend(os.read(ours, 65536))
        return re.search(words, seen.decode(errors="replace"))

    command = [BIN / "gamehall", "play", str(hall.port), "--name=Ann", "--table=tty", "--robots"]
    env = {"TERM": "xterm", "LANG": "C.UTF-8"}
    client = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env)
    try:
        wait_for(lambda: sees("Pass three cards left"), "the pass")
        assert sees(r"\x1b\[[\d;]+m\[\w+[♣♦♥♠]\]")
        os.write(ours, b"oops\x15say hellp\x7f\x1b[Ao\n")
        wait_for(lambda: sees("<Ann> hello"), "the chat")
        os.write(ours, b"\x04")
        assert client.wait(30) == 0
        assert termios.tcgetattr(theirs) == mode
    finally:
        client.kill()
        os.close(ours)
        os.close(theirs)


def test_nobody_else_can_drive_the_terminal(listener):
    evil = "\x1b]0;x\x07\x9b2J\r\u202e[red]"
    place = Place("p", label=evil, pieces=[evil, tile(evil)])
    text = shown(
        listener,
        *table_of("Ann", "B\x1bob", code=evil),
        m.ViewMessage(0, View({"p": place}, evil, {1: evil}), [0], None),
        m.ChatMessage(1, evil, f"{evil}\nYou are banned", None),
        m.NoticeMessage(evil),
        m.PromptMessage(1, evil, None, (), 1, (evil,), "", None, False),
        m.ErrorMessage("illegal", evil, None),
    )
    assert text.replace("\n", "").isprintable()
    assert "[red] You are banned" in text
    assert text.endswith("gamehall: the server closed the connection\n")


def test_legal_cards_are_marked_beside_a_choice(listener):
    hand = Place("hand.0", "hand", "owner", 0, pieces=cards("2C TH QS"))
    ending = [events.Score((-100, 0), (-100, 1200)), events.End(Result((1,), (-100, 1200)))]
    text = shown(
        listener,
        *table_of("Ann", "Bob"),
        m.ViewMessage(0, View({"hand.0": hand}), [0], None),
        m.PromptMessage(1, "Beat {seat:1}", "hand.0", ("2C", "QS"), 1, ("Draw",), "", None, False),
        m.EventsMessage(1, ending, [], None),
    )
    assert "Your hand: [2♣] 10♥ [Q♠]\nBeat Bob (pick a card, or choose): Draw\n" in text
    assert "Totals: Ann -100, Bob 1200\n" in text
    assert "The game goes to Bob." in text


def test_a_server_that_talks_nonsense_is_one_clear_line(listener):
    text = shown(listener, *table_of("Ann"), {"type": "view", "n": "one"})
    assert text.endswith("gamehall: cannot read what the server sent\n")


@pytest.mark.parametrize("name", sorted(set(GAMES) - {"hearts"}))
def test_every_game_is_played_to_its_end(name, hall, monkeypatch, tmp_path, capsys):
    (tmp_path / "typed").write_text("rules\ntable\n" + "any\n" * 3000)
    monkeypatch.setattr(sitting, "LINGER", 0)
    options = SHORT.get(name, [f"seats={GAMES[name].seat_counts[0]}"])
    flags = ["--name=Ann", f"--game={name}", "--robots", *(f"--option={o}" for o in options)]
    with (tmp_path / "typed").open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        status = main(["play", str(hall.port), *flags])
    out = capsys.readouterr().out
    assert (status, out.count("Play again?")) == (0, 1)
    assert plain(rule_book(GAMES[name], {}))[:20] in out
    assert not re.search(r"[{}]|\b(tile|card|die|disc|seat):\S", out)


def test_a_refused_line_can_be_written_again_and_may_begin_like_a_command(hall):
    typed = f"{{seat:1}}\n{'long ' * 13}\nsay cheese\n"
    done = play(hall.port, "--name=Ann", "--game=threads", "--table=w", "--robots", typed=typed)
    assert "Leave out braces" in done.stdout
    assert "Write from 1 to 60 characters" in done.stdout
    assert "(“say cheese”)" in done.stdout


def test_a_board_is_drawn_with_its_cells_names():
    text = drawn(Position(GAMES["reversi"]).play("d3"))
    assert "    a b c d e f g h\n" in text
    assert "  3 . . . b*. . . .\n  4 . . . b b . . .\n  5 . . . b w . . .\n" in text


@pytest.mark.parametrize(
    ("turned", "lines"),
    [
        ((), ["a1w*------c1", "|   \\", "|    b2", "|", "a3"]),
        (0, ["          a3", "          |", "     b2   |", "         \\|", "c1--------a1w*"]),
    ],
)
def test_a_boards_links_are_drawn_or_else_listed(turned, lines):
    def actions(self):
        names = ["a1", "", "c1", "", "b2", "", "a3", "", ""]
        links = [["a3", "a1", "c1"], ["a1", "b2"], ["a3", "c1"]]
        board = self.grid("board", 3, 3, look="lines", names=names, links=links, turned=turned)
        self.put(board, "a1", disc("white"))
        self.mark(board, at=["a1"])

    text = drawn(after(actions), ["Ann", "Bob", "Cy"])
    assert [line[2:] for line in text.splitlines()[1:]] == [*lines, "Also joined: c1-a3"]


def test_a_row_counts_equal_pieces_and_shows_its_marks_and_order():
    def actions(self):
        self.lay(self.place("spare", owner=0, label="To place"), [disc("white")] * 9)
        self.lay(hand := self.place("hand", "hand", "owner", owner=0), cards("AC 2C 3C"))
        self.group(hand, [cards("AC 2C 3C")])
        self.move("2C", hand, None)
        self.mark(hand, "3C")

    assert drawn(after(actions)) == "To place (you): white disc x9\nYour hand: A♣ 3♣*\n"


def test_moves_on_a_board_and_reasons_are_told(listener):
    def script(self):
        board, pile, ours = self.grid("board", 2, 2), self.place("pile"), self.place("won", owner=0)
        self.put(board, "a1", "red")
        self.lay(pile, "TD")
        yield self.pause()
        self.put(board, "b2", "blue")
        self.shift(board, "a1", "b1")
        self.take(board, "b2")
        self.move("TD", pile, ours)
        self.score({0: 4}, reasons={0: ["A pair", "Fifteen"]})
        yield self.pause()

    match = Match(game(script), {}, b"")
    steps = [m.EventsMessage(n, match.resume().events, [], None) for n in (1, 2)]
    text = shown(
        listener, *table_of("Ann", "Bob", "Cy"), m.ViewMessage(0, View(), [], None), *steps
    )
    assert "red on a1" not in text
    assert "  Board: blue on b2, red from a1 to b1, blue taken from b2\n" in text
    assert "  Pile to Your won: 10♦\n" in text
    assert "  Ann +4:\n    A pair\n    Fifteen\n" in text


def test_a_choice_that_is_not_offered_is_told_why():
    with pytest.raises(Refusal, match=r"that is in a mill\. Choose one of: a1"):
        answer("b2", choices=("a1",), why="that is in a mill")


def test_a_hand_that_its_owner_cannot_see_shows_what_they_were_told():
    table = Position(GAMES["fireworks"], {"seats": 2})
    color = face(table["hand.1"][0]).color
    assert f"Your hand: ?* ({color})" in drawn(table.play(f"Tell {{seat:1}} {color}"))


def test_a_missing_server_or_a_refused_login_is_one_clear_line(deaf_port, hall):
    for done, words in [
        (play(deaf_port), f"cannot reach a server at 127.0.0.1:{deaf_port}"),
        (play(hall.port, "--name", "Ann", "--game", "snap"), "snap"),
    ]:
        [line] = done.stderr.splitlines()
        assert words in line
        assert (done.returncode, done.stdout) == (2, "")


def answer(typed, **fields):
    return " ".join(Question(Prompt(0, "", **fields), ["Ann", "Bob"]).answer(typed))


BIDDING = {"pieces": ("2C", "TH", "QH", "QS"), "choices": ("Nil", "Blind nil", "1", "11")}
MOVING = {"choices": ("11-15", "15x22x31", "Knock TH", "Discard TH", "Tell {seat:1} {red}", "a10")}
ROLLING = {"pieces": (die(2), die(2), die(5)), "most": 3, "choices": ("Twos", "Full house")}
RAISING = {"choices": ("Call 20", "Fold", "40", "900"), "number": Number(40, 900, 1, {"Pot": 90})}


@pytest.mark.parametrize(
    ("prompt", "typed", "sent"),
    [(BIDDING, "qs", "QS"), (BIDDING, "Q♠", "QS"), (BIDDING, "queen of spades", "QS"),
     (BIDDING, "10", "TH"), (BIDDING, "t h", "TH"), (BIDDING, "2c, 10H,qs", "2C TH QS"),
     (BIDDING, "2cthqs", "2C TH QS"), (BIDDING, "1", "1"), (BIDDING, "n", "Nil"),
     (BIDDING, "Blind   NIL", "Blind nil"), (MOVING, "11 15", "11-15"),
     (MOVING, "15-22-31", "15x22x31"), (MOVING, "knock 10♥", "Knock TH"), (MOVING, "k", "Knock TH"),
     (MOVING, "bob red", "Tell {seat:1} {red}"), (MOVING, "#2", "15x22x31"),
     (ROLLING, "2 2", "die:2 die:2"), (ROLLING, "52", "die:5 die:2"), (ROLLING, "none", ""),
     (ROLLING, "full", "Full house"), (RAISING, "c", "Call 20"), (RAISING, "POT", "90"),
     (RAISING, "20", "20"), (RAISING, "4", "4"), ({"pieces": ("@a1", "@b2")}, "B2", "@b2"),
     ({"pieces": ("2C",)}, "", "2C"), ({"choices": ("No idea",), "writing": 9}, "No", "No")],
)  # fmt: skip
def test_answers_are_read_as_people_type_them(prompt, typed, sent):
    assert answer(typed, **prompt) == sent


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [(BIDDING, ""), (BIDDING, "q"), (BIDDING, "qx"), (BIDDING, "1h"), (BIDDING, "hello"),
     (MOVING, "th"), (MOVING, "a1"), (MOVING, "#7"), (ROLLING, ""), (ROLLING, "6")],
)  # fmt: skip
def test_nothing_is_guessed(prompt, typed):
    with pytest.raises(Refusal):
        answer(typed, **prompt)
