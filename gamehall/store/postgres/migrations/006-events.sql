-- These have the same columns as in SQLite, whose migration says what they hold.
CREATE TABLE gamehall_events (
    id text PRIMARY KEY,
    version bigint NOT NULL,
    record bytea NOT NULL,
    live bigint NOT NULL,
    daily bigint NOT NULL,
    created float8 NOT NULL
);
CREATE INDEX ON gamehall_events (daily, live, created);
CREATE INDEX ON gamehall_events (id) WHERE live = 1;

CREATE TABLE gamehall_entrants (
    member text COLLATE "C",
    event text,
    PRIMARY KEY (member, event)
);
