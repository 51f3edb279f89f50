CREATE TABLE members (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- How the name looks as it is written, and in lower case. No two members share either.
    look TEXT NOT NULL UNIQUE,
    folded TEXT NOT NULL UNIQUE,
    joined REAL NOT NULL,
    organiser INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    member TEXT NOT NULL,
    -- The SHA-256 of its key.
    hash TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    added REAL NOT NULL,
    used REAL NOT NULL,
    -- Its Web Push subscription, as JSON.
    push TEXT
);
CREATE INDEX devices_by_member ON devices (member);

-- One-use codes. One with a member adds a device, and one without is an invitation.
CREATE TABLE links (
    hash TEXT PRIMARY KEY,
    member TEXT,
    expires REAL NOT NULL,
    used REAL
);
CREATE INDEX links_by_member ON links (member);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Every member who has sat at a table that is still kept.
CREATE TABLE seats (
    code TEXT NOT NULL,
    member TEXT NOT NULL,
    -- Whether there was anything more to do there.
    live INTEGER NOT NULL,
    PRIMARY KEY (code, member)
);
CREATE INDEX seats_by_member ON seats (member, live, code);

CREATE TABLE slow_tables (
    code TEXT PRIMARY KEY,
    -- When it must be loaded, though nobody asks for it.
    wake REAL,
    -- When it was opened, if it is public and wants players.
    wanting REAL
);
CREATE INDEX slow_tables_by_wake ON slow_tables (wake) WHERE wake IS NOT NULL;
CREATE INDEX slow_tables_wanting ON slow_tables (wanting) WHERE wanting IS NOT NULL;

CREATE TRIGGER seats_go_with_their_table AFTER DELETE ON tables BEGIN
    DELETE FROM seats WHERE code = old.code;
    DELETE FROM slow_tables WHERE code = old.code;
END;

-- Games with a member in them, until their results are written.
CREATE TABLE unsettled (
    match TEXT PRIMARY KEY
);

-- A row for each seat of such a game, kept for ever.
CREATE TABLE results (
    match TEXT NOT NULL,
    -- Below 0 for a member who sat in the game but has no result in it.
    seat INTEGER NOT NULL,
    game TEXT NOT NULL,
    ended REAL NOT NULL,
    member TEXT,
    -- A guest's or a robot's. A member's is looked up.
    name TEXT NOT NULL,
    robot INTEGER NOT NULL,
    total INTEGER,
    place INTEGER,
    outcome TEXT NOT NULL,
    robot_share REAL NOT NULL,
    -- If the seat is rated, its match's number among the rated matches of its game.
    n INTEGER,
    PRIMARY KEY (match, seat)
);
CREATE INDEX results_by_member ON results (member, ended, match) WHERE member IS NOT NULL;
CREATE INDEX rated_results ON results (game, n) WHERE n IS NOT NULL;

-- A member's rating and record after each rated match. It can all be rebuilt from the results.
CREATE TABLE ratings (
    game TEXT NOT NULL,
    member TEXT NOT NULL,
    n INTEGER NOT NULL,
    -- Never earlier than the member's last, whatever the clock said.
    since REAL NOT NULL,
    -- 1e18 for the latest.
    until REAL NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    rating INTEGER NOT NULL,
    won INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    PRIMARY KEY (member, game, since, n)
);
CREATE INDEX ratings_in_turn ON ratings (game, n);
CREATE INDEX ratings_by_date ON ratings (game, since, until, rating, n, member);
CREATE INDEX ratings_by_height ON ratings (game, rating DESC, n, member, since, until);
CREATE INDEX latest_ratings ON ratings (game, rating DESC, n, member, since, until)
WHERE until = 1e18;
