import os
import pty
import re
import select
import subprocess
import termios

import pytest

from gamehall.clients.terminal.question import Question
from gamehall.kit import Refusal, cards
from tests.support import BIN, wait_for


def play(port, *flags, typed="", **env):
    command = [BIN / "gamehall", "play", str(port), *flags]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, timeout=60, env=os.environ | env
    )


def frame(body, *headers):
    head = ["HTTP/1.0 200 OK", *headers, f"Content-Length: {len(body.encode())}", "", body]
    return "\r\n".join(head).encode()


def shown(listener, *frames):
    """What the client prints when a server sends these, and hangs up."""
    command = [BIN / "gamehall", "play", str(listener.getsockname()[1]), "--name", "Ann"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as client:
        with listener.accept()[0] as peer:
            peer.recv(1000)
            peer.sendall(b"".join(frames))
        return client.stdout.read().decode()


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


def test_a_token_takes_the_seat_back_and_a_bid_is_a_choice(hall):
    first = play(hall.port, "--name", "Ann", "--game", "Spades", "--table", "bids", "--robots")
    token = re.search(r"--token=\S+", first.stdout)[0]
    done = play(hall.port, token, typed="14\nNIL\n", PYTHONIOENCODING="ascii")
    assert "Ann (you)" in done.stdout
    assert "Choose one of: Nil, 1, 2" in done.stdout
    assert re.search(r"Your hand: .*\[\w+[CDHS]\].*\nYour turn", done.stdout)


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
        wait_for(lambda: sees("Pass 3 cards left"), "the pass")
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
    text = shown(
        listener,
        frame("A11Ann2Bob34", "Game-Names: Ann,B\x1bob,,", f"Game-Table: {evil}"),
        frame(f"I{evil}\nYou are banned", "Game-From: 2", "Game-Notes: %1B[2J,,%07"),
        frame(f"H2{evil}"),
        frame(f"K{evil}\n{evil}"),
        frame(f"E003{evil}"),
        frame("B2CU1\x1bc"),
    )
    assert text.replace("\n", "").isprintable()
    assert "[red] You are banned" in text
    assert text.endswith("gamehall: the server closed the connection\n")


def test_legal_cards_are_marked_beside_a_choice(listener):
    text = shown(
        listener,
        frame("A21Bob2Ann3Cy4Di", "Game-Names: Bob,Ann,Cy,Di"),
        frame("B2HU32CTHQS"),
        frame("KPlay or draw\nDraw", "Game-Or: D"),
        frame("D1NTH"),
        frame("F1", "Game-Winners: 1,3"),
        frame("G-1000000-1001200"),
    )
    assert "Your hand: [2♣] 10♥ [Q♠]\nPlay or draw (pick a card, or choose): Draw\n" in text
    assert "Totals: Bob -100, Ann 0, Cy -100, Di 1200\nThe game goes to Bob and Cy." in text


def test_a_missing_server_or_a_refused_login_is_one_clear_line(deaf_port, hall):
    for done, words in [
        (play(deaf_port), f"cannot reach a server at 127.0.0.1:{deaf_port}"),
        (play(hall.port, "--name", "Ann", "--game", "snap"), "snap"),
    ]:
        [line] = done.stderr.splitlines()
        assert words in line
        assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [("qs", "2QS"), ("Q♠", "2QS"), ("queen of spades", "2QS"), ("10", "2TH"), ("t h", "2TH"),
     ("2c, 10H,qs", "22CTHQS"), ("2cthqs", "22CTHQS"), ("ad", "2AD"), ("1", "71"), ("n", "7Nil"),
     ("Blind   NIL", "7Blind nil")],
)  # fmt: skip
def test_answers_are_read_as_people_type_them(typed, sent):
    question = Question("", cards("2C TH QH QS"), choices=["Nil", "Blind nil", "1", "11"])
    assert question.answer(typed) == sent


@pytest.mark.parametrize("typed", ["", "q", "qx", "1h", "hello"])
def test_nothing_is_guessed(typed):
    with pytest.raises(Refusal):
        Question("", cards("QH QS")).answer(typed)


def test_enter_plays_the_only_card():
    assert Question("", ["2C"]).answer("") == "22C"
