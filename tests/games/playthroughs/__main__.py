import gzip
from itertools import count

import msgspec

from tests.games.playthroughs import CASES, path, record

for game, cases in CASES.items():
    if not (file := path(game, game.version)).exists():
        kept = []
        for case, (settings, robots, wanted) in enumerate(cases):
            games = (record(game, settings, robots, b"%d/%d" % (case, n)) for n in count())
            kept.append(next(each for each in games if wanted(each.steps)))
        file.write_bytes(gzip.compress(msgspec.json.encode(kept), mtime=0))
        print(f"Recorded {file}")
