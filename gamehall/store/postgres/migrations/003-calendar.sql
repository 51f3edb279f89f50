-- At most one row: the date as far as it can be trusted, which pruning goes by.
CREATE TABLE gamehall_calendar (
    id integer PRIMARY KEY CHECK (id = 1),
    reckoning bytea NOT NULL
);
