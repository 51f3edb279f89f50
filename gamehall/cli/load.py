"""`gamehall load`: many tables of players who answer at random, and how the server bore them."""

import argparse
import json
import re

from gamehall.client.address import DEFAULT, Address
from gamehall.kit import Refusal
from gamehall.load import WIRES, Crowd

PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p99.9": 99.9, "max": 100}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.ArgumentDefaultsHelpFormatter
    add = parser.add_argument
    add("address", nargs="?", default=DEFAULT, metavar="HOST:PORT", help="the server")
    add("--tables", type=int, default=100, help="public tables, of four connections each")
    add("--wire", type=str.lower, choices=WIRES, default="classic", help="how players connect")
    add("--think-ms", type=amount, default=0, help="the mean pause before each move")
    add("--seconds", type=amount, default=10, help="how long to measure")
    add("--warmup", type=amount, default=5, help="seconds of play before measuring")
    add("--game", type=str.lower, default="hearts", help="a card game for four")
    add("--json", action="store_true", help="print the figures as one line of JSON")


def amount(text: str) -> float:
    if not 0 <= float(text) <= 1e6:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to a million")
    return float(text)


def run(args: argparse.Namespace) -> int:
    if args.tables < 1 or not args.seconds:
        raise Refusal("--tables and --seconds must be more than 0", "malformed")
    if not re.fullmatch("[a-z0-9_-]+", args.game):
        raise Refusal(f"{args.game!r} is not the name of a game", "malformed")
    address = Address.parse(args.address)
    with Crowd(address, WIRES[args.wire], args.think_ms / 1000, args.game) as crowd:
        crowd.seat(args.tables)
        crowd.play(args.warmup)
        tally = crowd.play(args.seconds)
    if not tally.cards:
        raise Refusal("no card was played while measuring: raise --seconds, or lower --think-ms")

    rate = tally.cards / args.seconds
    latency = dict(zip(PERCENTILES, tally.milliseconds(*PERCENTILES.values()), strict=True))
    if args.json:
        counts = {"cards": tally.cards, "games": tally.games, "refusals": tally.refusals}
        print(json.dumps(counts | {"cards_per_second": rate, "latency_ms": latency}))
    else:
        print(f"tables   {args.tables:,} on the {args.wire} wire, for {args.seconds:g} s")
        print(f"cards    {rate:,.0f} a second ({tally.cards:,} in all)")
        print(f"games    {tally.games:,} finished")
        print("latency ", ", ".join(f"{name} {ms:.2f} ms" for name, ms in latency.items()))
        if tally.refusals:
            print(f"refused  {tally.refusals:,}, the last with {tally.last_refusal!r}")
    return 1 if tally.refusals else 0
