CREATE TABLE gamehall_sanctions (
    kind text NOT NULL,
    target text COLLATE "C" NOT NULL,
    until float8,
    reason text NOT NULL,
    PRIMARY KEY (kind, target)
);
