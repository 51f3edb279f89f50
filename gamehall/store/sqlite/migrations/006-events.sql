CREATE TABLE events (
    id TEXT PRIMARY KEY,
    -- Goes up with every change, so that each node notices it.
    version INTEGER NOT NULL,
    record BLOB NOT NULL,
    -- Whether it has rounds still to play.
    live INTEGER NOT NULL,
    daily INTEGER NOT NULL,
    created REAL NOT NULL
);
CREATE INDEX events_by_age ON events (daily, live, created);
CREATE INDEX live_events ON events (id) WHERE live = 1;

CREATE TABLE entrants (
    member TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (member, event)
);
