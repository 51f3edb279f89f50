import argparse

from scripts import cross_check

parser = argparse.ArgumentParser(
    description=cross_check.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
)
parser.add_argument("games", nargs="*", help=f"any of: {', '.join(cross_check.CHECKS)}")
parser.add_argument("--count", type=int, default=2000, help="deals, or games on a board")
arguments = parser.parse_args()
if unknown := set(arguments.games) - set(cross_check.CHECKS):
    parser.error(f"no other engine is set up for {', '.join(unknown)}")
for game in arguments.games or cross_check.CHECKS:
    print(game)
    for what, times in sorted(cross_check.cross_check(game, arguments.count).items()):
        print(f"{times:8,}  {what}", flush=True)
