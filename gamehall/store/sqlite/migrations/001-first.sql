CREATE TABLE tables (
    code TEXT PRIMARY KEY,
    record BLOB NOT NULL,
    state TEXT NOT NULL,
    match TEXT,
    touched REAL NOT NULL
);
CREATE INDEX tables_by_age ON tables (touched);

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    record BLOB NOT NULL,
    public INTEGER NOT NULL,
    ending BLOB,
    ended REAL,
    -- Public, and ended with a result.
    listed INTEGER NOT NULL DEFAULT 0,
    -- Every step, compressed, from soon after the game has ended.
    packed BLOB
);
CREATE INDEX matches_by_age ON matches (ended) WHERE ended IS NOT NULL;
CREATE INDEX listed_matches ON matches (ended) WHERE listed;
CREATE INDEX matches_to_pack ON matches (id) WHERE ended IS NOT NULL AND packed IS NULL;

-- Consecutive steps of a game that is not yet packed, and the time of the last.
CREATE TABLE runs (
    match TEXT NOT NULL,
    first INTEGER NOT NULL,
    time REAL NOT NULL,
    lines BLOB NOT NULL
);
CREATE INDEX runs_by_match ON runs (match, first);

-- The latest commits, each [time, [[match, number, step], ...]], until they are folded into runs.
CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    entry BLOB NOT NULL
);
