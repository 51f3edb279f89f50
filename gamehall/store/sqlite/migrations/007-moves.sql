-- At most one row, while a server has the store: how to know its -moves file, and the number of
-- the last commit there that the store has taken in.
CREATE TABLE moves (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    salt INTEGER NOT NULL,
    taken INTEGER NOT NULL
);

-- That file takes the place of the log, so whatever is left in the log becomes runs of one step.
INSERT INTO runs
SELECT matches.id, json_extract(step.value, '$[1]'), json_extract(entry, '$[0]'),
    CAST(json_extract(step.value, '$[2]') || char(10) AS BLOB)
FROM (SELECT CAST(entry AS TEXT) AS entry FROM log WHERE json_valid(CAST(entry AS TEXT)))
CROSS JOIN json_each(entry, '$[1]') AS step
CROSS JOIN matches
WHERE matches.id = json_extract(step.value, '$[0]') AND packed IS NULL;
DROP TABLE log;
