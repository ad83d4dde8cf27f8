-- What a session keeps beside its conversation, such as its goal. A fork does not inherit it.
CREATE TABLE kept (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    topic   TEXT NOT NULL,
    body    TEXT NOT NULL, -- JSON
    UNIQUE (session, topic)
) STRICT;
