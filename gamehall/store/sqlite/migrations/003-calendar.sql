-- At most one row: the date as far as it can be trusted, which pruning goes by.
CREATE TABLE calendar (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    reckoning BLOB NOT NULL
);
