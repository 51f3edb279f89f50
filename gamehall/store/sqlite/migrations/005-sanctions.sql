-- The operator's mutes, bans and hidden games.
CREATE TABLE sanctions (
    kind TEXT NOT NULL,
    -- A member's id, a network, or a game's id.
    target TEXT NOT NULL,
    -- Null is for ever.
    until REAL,
    reason TEXT NOT NULL,
    PRIMARY KEY (kind, target)
);
