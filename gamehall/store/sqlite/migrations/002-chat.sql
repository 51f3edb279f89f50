-- Each table's latest lines.
CREATE TABLE chat (
    code TEXT NOT NULL,
    n INTEGER NOT NULL,
    line BLOB NOT NULL,
    PRIMARY KEY (code, n)
);
CREATE TRIGGER chat_goes_with_its_table AFTER DELETE ON tables BEGIN
    DELETE FROM chat WHERE code = old.code;
END;
