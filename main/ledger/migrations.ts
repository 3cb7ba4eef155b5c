/**
 * Each row is one JSON document. The columns that queries need are generated from it, so a column
 * can never disagree with its document. Append to this list; never edit an entry that has shipped.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE state (name TEXT AS (doc ->> 'name') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE accounts (id TEXT AS (doc ->> 'id') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE secrets (name TEXT AS (doc ->> 'name') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE agents (name TEXT AS (doc ->> 'name') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE cursors (loop TEXT AS (doc ->> 'loop') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE pauses (scope TEXT AS (doc ->> 'scope') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE alerts (key TEXT AS (doc ->> 'key') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE processes (pid INTEGER AS (doc ->> 'pid') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE notices (seq INTEGER PRIMARY KEY, doc TEXT NOT NULL);

  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    loop TEXT AS (doc ->> 'loop') STORED,
    status TEXT AS (doc ->> 'status') STORED,
    created_at TEXT AS (doc ->> 'createdAt') STORED,
    ended_at TEXT AS (doc ->> 'endedAt') STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX runs_by_loop ON runs (loop);
  CREATE INDEX runs_by_status ON runs (status);
  CREATE INDEX runs_by_end ON runs (ended_at);

  CREATE TABLE items (
    seq INTEGER PRIMARY KEY,
    run TEXT AS (doc ->> 'run') STORED REFERENCES runs (id) ON DELETE CASCADE,
    key TEXT AS (doc ->> 'key') STORED,
    doc TEXT NOT NULL,
    UNIQUE (run, key)
  );

  CREATE TABLE evidence (
    run TEXT AS (doc ->> 'run') STORED REFERENCES runs (id) ON DELETE CASCADE,
    item TEXT AS (doc ->> 'item') STORED,
    doc TEXT NOT NULL,
    UNIQUE (run, item)
  );

  CREATE TABLE digests (
    run TEXT AS (doc ->> 'run') STORED UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
    doc TEXT NOT NULL
  );

  CREATE TABLE events (
    run TEXT AS (doc ->> 'run') STORED REFERENCES runs (id) ON DELETE CASCADE,
    seq INTEGER AS (doc ->> 'seq') STORED,
    type TEXT AS (doc ->> '$.event.type') STORED,
    doc TEXT NOT NULL,
    UNIQUE (run, seq)
  );

  CREATE TABLE search (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    part TEXT NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (run, part)
  ) WITHOUT ROWID;

  CREATE TABLE batches (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    run TEXT AS (doc ->> 'run') STORED REFERENCES runs (id) ON DELETE CASCADE,
    loop TEXT AS (doc ->> 'loop') STORED,
    item TEXT AS (doc ->> 'item') STORED,
    state TEXT AS (doc ->> 'state') STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX batches_by_run ON batches (run);
  CREATE INDEX batches_by_item ON batches (loop, item);
  CREATE INDEX batches_by_state ON batches (state);

  CREATE TABLE effects (
    key TEXT AS (doc ->> 'key') STORED UNIQUE,
    batch TEXT AS (doc ->> 'batch') STORED REFERENCES batches (id) ON DELETE CASCADE,
    position INTEGER AS (doc ->> 'position') STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX effects_by_batch ON effects (batch, position);

  CREATE TABLE cards (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    loop TEXT AS (doc ->> 'loop') STORED,
    run TEXT AS (doc ->> 'run') STORED,
    item TEXT AS (doc ->> 'item') STORED,
    doc TEXT NOT NULL
  );

  CREATE TABLE handled (
    seq INTEGER PRIMARY KEY,
    loop TEXT AS (doc ->> 'loop') STORED,
    key TEXT AS (doc ->> 'key') STORED,
    revision TEXT AS (doc ->> 'revision') STORED,
    doc TEXT NOT NULL,
    UNIQUE (loop, key, revision)
  );

  CREATE TABLE days (
    day TEXT AS (doc ->> 'day') STORED,
    loop TEXT AS (doc ->> 'loop') STORED,
    doc TEXT NOT NULL,
    UNIQUE (day, loop)
  );

  CREATE TABLE lessons (
    seq INTEGER PRIMARY KEY,
    scope TEXT AS (doc ->> 'scope') STORED,
    text TEXT AS (doc ->> 'text') STORED,
    doc TEXT NOT NULL,
    UNIQUE (scope, text)
  );

  CREATE TABLE memory (
    loop TEXT AS (doc ->> 'loop') STORED,
    name TEXT AS (doc ->> 'name') STORED,
    doc TEXT NOT NULL,
    UNIQUE (loop, name)
  );
  `,
  `
  CREATE TABLE oauth_clients (provider TEXT AS (doc ->> 'provider') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE sign_ins (id TEXT AS (doc ->> 'id') STORED UNIQUE, doc TEXT NOT NULL);
  `,
  `
  CREATE TABLE seats (bot TEXT AS (doc ->> 'bot') STORED UNIQUE, doc TEXT NOT NULL);
  CREATE TABLE approved_changes (id TEXT AS (doc ->> 'id') STORED UNIQUE, doc TEXT NOT NULL);

  CREATE TABLE chat_messages (
    seq INTEGER PRIMARY KEY,
    bot TEXT AS (doc ->> 'bot') STORED REFERENCES seats (bot) ON DELETE CASCADE,
    channel TEXT AS (doc ->> 'channel') STORED,
    thread TEXT AS (doc ->> 'thread') STORED,
    id TEXT AS (doc ->> 'id') STORED,
    at TEXT AS (doc ->> 'at') STORED,
    verdict TEXT AS (doc ->> 'verdict') STORED,
    doc TEXT NOT NULL,
    UNIQUE (bot, channel, id)
  );
  CREATE INDEX chat_messages_by_thread ON chat_messages (bot, channel, thread, at);
  CREATE INDEX chat_messages_unjudged ON chat_messages (at) WHERE verdict IS NULL;

  CREATE TABLE chat_wakes (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    bot TEXT AS (doc ->> 'bot') STORED REFERENCES seats (bot) ON DELETE CASCADE,
    state TEXT AS (doc ->> 'state') STORED,
    at TEXT AS (doc ->> 'at') STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX chat_wakes_by_state ON chat_wakes (bot, state, at);
  `,
  `
  CREATE TABLE goals (
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    phase TEXT AS (doc ->> 'phase') STORED,
    run TEXT AS (doc ->> '$.run.id') STORED,
    doc TEXT NOT NULL
  );

  CREATE TABLE goal_entries (
    goal TEXT AS (doc ->> 'goal') STORED,
    seq INTEGER AS (doc ->> 'seq') STORED,
    doc TEXT NOT NULL,
    UNIQUE (goal, seq)
  );
  `,
  `
  CREATE TABLE opened_changes (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    loop TEXT AS (doc ->> 'loop') STORED,
    state TEXT AS (doc ->> 'state') STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX opened_changes_by_loop ON opened_changes (loop, state);
  `,
  `
  CREATE TABLE conversations (
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    updated_at TEXT AS (doc ->> 'updatedAt') STORED,
    doc TEXT NOT NULL
  );

  CREATE TABLE exchanges (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    conversation TEXT AS (doc ->> 'conversation') STORED REFERENCES conversations (id) ON DELETE CASCADE,
    is_open INTEGER AS (doc ->> 'state' IN ('queued', 'answering')) STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX exchanges_by_conversation ON exchanges (conversation);
  CREATE INDEX exchanges_open ON exchanges (seq) WHERE is_open;

  CREATE TABLE offers (
    seq INTEGER PRIMARY KEY,
    id TEXT AS (doc ->> 'id') STORED UNIQUE,
    conversation TEXT AS (doc ->> 'conversation') STORED REFERENCES conversations (id) ON DELETE CASCADE,
    is_open INTEGER AS (doc ->> 'state' = 'open') STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX offers_by_conversation ON offers (conversation);
  CREATE INDEX offers_open ON offers (seq) WHERE is_open;
  `,
  `
  CREATE TABLE imports (loop TEXT AS (doc ->> 'loop') STORED UNIQUE, doc TEXT NOT NULL);
  `,
  `
  CREATE INDEX runs_by_loop_and_status ON runs (loop, status);

  CREATE VIRTUAL TABLE trigrams USING fts5 (
    text, tokenize = 'trigram case_sensitive 1', detail = none, content = '', contentless_delete = 1
  );
  CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN DELETE FROM trigrams WHERE rowid = old.seq; END;
  CREATE TABLE unindexed (mark INTEGER PRIMARY KEY, run TEXT UNIQUE REFERENCES runs (id) ON DELETE CASCADE);
  INSERT INTO unindexed (run) SELECT id FROM runs ORDER BY seq;

  CREATE TABLE results (item INTEGER PRIMARY KEY REFERENCES items (seq) ON DELETE CASCADE, loop TEXT);
  CREATE INDEX results_by_loop ON results (loop);
  CREATE VIEW items_with_results AS
    SELECT items.seq AS item, loop FROM items JOIN runs ON id = run
      WHERE coalesce(items.doc -> 'briefing', items.doc -> 'detail') IS NOT NULL;
  INSERT INTO results SELECT * FROM items_with_results;
  CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    INSERT INTO results SELECT * FROM items_with_results WHERE item = new.seq;
  END;
  CREATE TRIGGER item_changed AFTER UPDATE ON items BEGIN
    DELETE FROM results WHERE item = new.seq;
    INSERT INTO results SELECT * FROM items_with_results WHERE item = new.seq;
  END;

  CREATE INDEX handled_by_sighting ON handled (loop, doc ->> 'seenAt', key);
  CREATE INDEX handled_undated ON handled (doc ->> 'seenAt') WHERE doc ->> 'seenAt' IS NULL;
  CREATE INDEX handled_with_summary ON handled (doc ->> 'seenAt') WHERE doc ->> 'summary' != '';
  `,
];
