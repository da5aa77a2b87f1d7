"""Numbered migrations. They are only ever added: `PRAGMA user_version` counts those that a store has had."""

import string

# Tokens are made in Python (text/tokens.py). FTS5 only splits them at spaces, so every symbol is part of a token.
TOKENIZER = "ascii tokenchars '{}'".format(string.punctuation.replace("'", "''")).replace('"', '""')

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

    CREATE VIRTUAL TABLE terms USING fts5 (tokens, content='', detail=none, columnsize=0, tokenize="{TOKENIZER}");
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
    # Format 2. Nothing here grows with the number of messages. What is derived from them is made by upkeep, and since
    # every log's parser version is now behind, the logs are read again for what format 1 did not keep.
    """
    ALTER TABLE messages ADD COLUMN kind TEXT NOT NULL DEFAULT 'prompt';
    ALTER TABLE messages ADD COLUMN log_offset INTEGER;

    ALTER TABLE sessions ADD COLUMN repository TEXT;
    DROP INDEX sessions_by_project;
    CREATE INDEX sessions_by_project ON sessions (project, repository);
    CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent IS NOT NULL;

    -- Which sessions' logs hold a message that is credited to another, and the same by the sessions' names.
    CREATE TABLE copies (
        session INTEGER NOT NULL REFERENCES sessions,
        message BLOB NOT NULL,
        PRIMARY KEY (session, message)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX copies_by_message ON copies (message);
    CREATE TABLE copy_links (
        holder TEXT NOT NULL,
        original TEXT NOT NULL,
        PRIMARY KEY (holder, original)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX copy_links_by_original ON copy_links (original);

    ALTER TABLE logs RENAME COLUMN header TO reader_state;
    ALTER TABLE logs ADD COLUMN source TEXT NOT NULL DEFAULT 'dsh';
    ALTER TABLE logs ADD COLUMN parser_version INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE logs ADD COLUMN read_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE logs ADD COLUMN error INTEGER;
    ALTER TABLE logs ADD COLUMN reread_because TEXT;
    ALTER TABLE logs ADD COLUMN last_message BLOB;
    ALTER TABLE logs ADD COLUMN last_typed_at INTEGER;
    UPDATE logs SET problem = NULL, flaw = NULL;

    CREATE TABLE forgotten (
        id BLOB NOT NULL UNIQUE,
        source TEXT NOT NULL,
        session TEXT NOT NULL,
        said_at INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX forgotten_by_time ON forgotten (said_at);
    CREATE INDEX forgotten_by_session ON forgotten (session);

    CREATE TABLE words (word TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
    CREATE INDEX words_by_ending ON words (substr(word, -3), length(word));

    CREATE TABLE vectors (
        serial INTEGER PRIMARY KEY,
        key INTEGER NOT NULL UNIQUE REFERENCES messages,
        vector BLOB NOT NULL
    ) STRICT;

    ALTER TABLE memories ADD COLUMN project TEXT;
    ALTER TABLE memories ADD COLUMN "always" INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE memory_keys (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        folded TEXT NOT NULL,
        first_unit TEXT NOT NULL,
        terms INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX memory_keys_by_first_unit ON memory_keys (first_unit, terms);
    CREATE TABLE memory_terms (
        token TEXT NOT NULL,
        key INTEGER NOT NULL REFERENCES memory_keys,
        PRIMARY KEY (token, key)
    ) STRICT, WITHOUT ROWID;

    ALTER TABLE export_jobs ADD COLUMN facts INTEGER;
    ALTER TABLE export_jobs ADD COLUMN runner INTEGER;
    UPDATE export_jobs SET note = json_object('code', 'verbatim', 'text', note) WHERE note != '';
    UPDATE export_jobs SET facts = 0 WHERE state = 'running' OR path NOT LIKE '%memory-migration/inbox/%.zip';

    -- What was excluded stays so until a config that lifts it has lasted.
    INSERT INTO state SELECT 'exclusions', json_array('', narrowed_by -> 1) FROM logs
        WHERE json_array_length(narrowed_by, '$[1]') LIMIT 1;
    DELETE FROM state WHERE name IN ('index', 'forgotten_size');
    """,
)
