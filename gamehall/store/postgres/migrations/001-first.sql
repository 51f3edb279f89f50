-- Tables, matches and runs have the same columns as in SQLite.
CREATE TABLE gamehall_tables (
    code text PRIMARY KEY,
    record bytea NOT NULL,
    state text NOT NULL,
    match text,
    touched float8 NOT NULL
);
CREATE INDEX ON gamehall_tables (touched);

CREATE TABLE gamehall_matches (
    id text PRIMARY KEY,
    record bytea NOT NULL,
    public boolean NOT NULL,
    ending bytea,
    ended float8,
    listed boolean NOT NULL DEFAULT false,
    packed bytea
);
ALTER TABLE gamehall_matches ALTER packed SET STORAGE EXTERNAL;
CREATE INDEX ON gamehall_matches (ended) WHERE ended IS NOT NULL;
CREATE INDEX ON gamehall_matches (ended) WHERE listed;
CREATE INDEX ON gamehall_matches (id) WHERE ended IS NOT NULL AND packed IS NULL;

CREATE TABLE gamehall_runs (
    match text COLLATE "C" NOT NULL,
    first integer NOT NULL,
    time float8 NOT NULL,
    lines bytea NOT NULL,
    PRIMARY KEY (match, first)
);

-- One row. Nodes prove to each other that they know the secret.
CREATE TABLE gamehall_hall (
    version integer NOT NULL,
    secret bytea NOT NULL
);

-- A row is a lease. Ids are never used again, so a node whose row has gone can write no more.
CREATE TABLE gamehall_nodes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address text NOT NULL DEFAULT '',
    taking boolean NOT NULL DEFAULT false,
    expires timestamptz NOT NULL
);

-- Each node's latest commit. The number is in the key, so that the row is still found at once
-- while a long pg_dump keeps its old versions.
CREATE TABLE gamehall_commits (
    node bigint REFERENCES gamehall_nodes ON DELETE CASCADE,
    number bigint DEFAULT 0,
    PRIMARY KEY (node, number)
);

CREATE TABLE gamehall_owners (
    code text PRIMARY KEY,
    node bigint NOT NULL REFERENCES gamehall_nodes ON DELETE CASCADE,
    -- How the table stands in the lobby.
    game text,
    opened float8,
    listed boolean NOT NULL DEFAULT false,
    wanting boolean NOT NULL DEFAULT false
);
CREATE INDEX ON gamehall_owners (node);
CREATE INDEX ON gamehall_owners (opened) WHERE wanting;
CREATE INDEX ON gamehall_owners (opened) WHERE listed;

-- Every write is one statement, so that a frozen node holds no lock.

-- False if the node is fenced out. The lease's row stays locked until the batch is in, and the
-- count keeps an attempt that was given up from landing after a later one.
CREATE FUNCTION gamehall_commit(
    writer bigint, confirmed bigint, attempt bigint, at float8, runs json, rest json
) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    latest bigint;
BEGIN
    PERFORM FROM gamehall_nodes WHERE id = writer FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    SELECT coalesce(max(number), 0) INTO latest FROM gamehall_commits WHERE node = writer;
    IF latest < confirmed THEN
        -- A replica that lagged has lost commits. The node must load its games again.
        DELETE FROM gamehall_nodes WHERE id = writer;
    END IF;
    IF latest NOT BETWEEN confirmed AND attempt THEN
        RETURN false;
    END IF;
    UPDATE gamehall_commits SET number = attempt WHERE node = writer AND number = latest;

    INSERT INTO gamehall_runs
    SELECT match, first, at, convert_to(lines, 'UTF8')
    FROM json_to_recordset(runs) AS (match text, first integer, lines text)
    ON CONFLICT (match, first) DO UPDATE SET lines = excluded.lines;
    IF rest IS NULL THEN
        RETURN true;
    END IF;

    INSERT INTO gamehall_owners AS old
    SELECT code, writer, game, opened, listed, wanting FROM json_to_recordset(rest -> 'standings')
        AS (code text, game text, opened float8, listed boolean, wanting boolean)
    ON CONFLICT (code) DO UPDATE SET game = excluded.game, opened = excluded.opened,
        listed = excluded.listed, wanting = excluded.wanting
    WHERE old.node = writer;

    DELETE FROM gamehall_tables
    WHERE code = ANY (ARRAY(SELECT json_array_elements_text(rest -> 'forgotten')));

    INSERT INTO gamehall_tables
    SELECT code, convert_to(record, 'UTF8'), state, match, at
    FROM json_to_recordset(rest -> 'tables') AS (code text, record text, state text, match text)
    ON CONFLICT (code) DO UPDATE
    SET record = excluded.record, state = excluded.state, match = excluded.match, touched = at;

    INSERT INTO gamehall_matches (id, record, public)
    SELECT id, convert_to(record, 'UTF8'), public
    FROM json_to_recordset(rest -> 'begun') AS (id text, record text, public boolean)
    ON CONFLICT DO NOTHING;

    UPDATE gamehall_matches AS old
    SET ending = convert_to(new.ending, 'UTF8'), ended = new.time, listed = public AND new.result
    FROM json_to_recordset(rest -> 'ended')
        AS new (id text, ending text, time float8, result boolean)
    WHERE old.id = new.id AND old.ended IS NULL;
    RETURN true;
END $$;

-- Forget an idle table, unless it has an owner: holding its code keeps anyone from loading it.
CREATE FUNCTION gamehall_forget(pruner bigint, idle text, since float8, last bytea, at float8)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    game text;
BEGIN
    INSERT INTO gamehall_owners VALUES (idle, pruner) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    DELETE FROM gamehall_tables AS t WHERE code = idle AND touched < since
    AND NOT EXISTS (SELECT FROM gamehall_runs WHERE match = t.match AND time >= since)
    RETURNING match INTO game;
    UPDATE gamehall_matches SET ending = last, ended = at WHERE id = game AND ended IS NULL;
    DELETE FROM gamehall_owners WHERE code = idle;
END $$;
