-- Messages between sessions. A row outlives its delivery, without its body, so that a
-- repeat is known for one and the limits can count. Times are Unix nanoseconds.
CREATE TABLE inbox (
    key     INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    sender  TEXT NOT NULL,
    chain   TEXT NOT NULL,
    handoff INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    digest  BLOB NOT NULL, -- of the text
    body    TEXT,          -- JSON, while it waits
    problem TEXT NOT NULL DEFAULT '',
    told    INTEGER NOT NULL DEFAULT 0 -- whether the sender knows of the problem
) STRICT;

CREATE INDEX inbox_by_session ON inbox (session);

-- What the sessions that are open in some process are doing.
CREATE TABLE presence (
    session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    status  TEXT NOT NULL,
    until   INTEGER NOT NULL
) STRICT;

CREATE TABLE bots (
    session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    persona TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE rooms (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE room_messages (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seq  INTEGER NOT NULL,
    body TEXT NOT NULL, -- JSON
    PRIMARY KEY (room, seq)
) STRICT;
