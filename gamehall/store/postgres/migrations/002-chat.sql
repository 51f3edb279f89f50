-- Nodes of version 1 go on running during a rolling upgrade, so all that they call stays as it is.

-- A database that publishes its changes refuses to change a table that has no key.
ALTER TABLE gamehall_hall ADD PRIMARY KEY (version);

-- Each table's latest lines. They go with it, whichever version of node forgets it.
CREATE TABLE gamehall_chat (
    code text REFERENCES gamehall_tables ON DELETE CASCADE,
    n bigint,
    line bytea NOT NULL,
    PRIMARY KEY (code, n)
);

CREATE FUNCTION gamehall_commit_with_chat(
    writer bigint, confirmed bigint, attempt bigint, at float8, runs json, rest json, kept integer
) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    IF NOT gamehall_commit(writer, confirmed, attempt, at, runs, rest) THEN
        RETURN false;
    END IF;
    IF rest IS NULL OR json_array_length(rest -> 'chat') = 0 THEN
        RETURN true;
    END IF;

    INSERT INTO gamehall_chat
    SELECT code, n, convert_to(line, 'UTF8')
    FROM json_to_recordset(rest -> 'chat') AS (code text, n bigint, line text)
    JOIN gamehall_tables USING (code)
    ON CONFLICT DO NOTHING;

    DELETE FROM gamehall_chat AS old
    USING json_to_recordset(rest -> 'chat') AS new (code text, n bigint)
    WHERE old.code = new.code AND old.n <= new.n - kept;
    RETURN true;
END $$;
