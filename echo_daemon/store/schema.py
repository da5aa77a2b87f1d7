"""Numbered migrations. They are only ever added: `PRAGMA user_version` counts those that a store has had."""

import string

# Tokens are made in Python (text/tokens.py). FTS5 only splits them at spaces, so every symbol is part of a token.
_TOKENIZER = "ascii tokenchars '{}'".format(string.punctuation.replace("'", "''")).replace('"', '""')

MIGRATIONS = (
    f"""
    CREATE TABLE state (name TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;
    INSERT INTO state VALUES ('messages', 0); -- kept in step, since count(*) walks the whole table

    CREATE TABLE sessions (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        project TEXT NOT NULL,
        parent TEXT,
        title TEXT,
        UNIQUE (name, project)
    ) STRICT;
    CREATE INDEX sessions_by_project ON sessions (project);

    CREATE TABLE messages (
        key INTEGER PRIMARY KEY,
        id BLOB NOT NULL UNIQUE,
        source TEXT NOT NULL,
        session INTEGER NOT NULL REFERENCES sessions,
        said_at INTEGER NOT NULL,
        valid_until INTEGER,
        provisional INTEGER NOT NULL,
        text TEXT NOT NULL
    ) STRICT;
    CREATE INDEX messages_by_session ON messages (session, said_at);

    CREATE VIRTUAL TABLE terms USING fts5 (tokens, content='', detail=none, columnsize=0, tokenize="{_TOKENIZER}");
    INSERT INTO terms (terms, rank) VALUES ('automerge', 8), ('hashsize', 8388608);

    CREATE TABLE logs (
        path BLOB PRIMARY KEY,
        session INTEGER REFERENCES sessions,
        stamp TEXT NOT NULL,
        narrowed_by TEXT,
        problem TEXT,
        offset INTEGER NOT NULL,
        seal BLOB NOT NULL,
        header BLOB NOT NULL,
        flaw TEXT
    ) STRICT;
    CREATE INDEX logs_by_session ON logs (session);
    CREATE INDEX logs_with_problems ON logs (problem) WHERE problem IS NOT NULL;

    CREATE TABLE memories (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        origin TEXT NOT NULL,
        updated_at INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX memories_by_key ON memories (key);

    CREATE TABLE export_jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL UNIQUE,
        revision TEXT NOT NULL,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        updated_at INTEGER NOT NULL
    ) STRICT;
    """,
)
