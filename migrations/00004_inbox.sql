-- +goose Up
-- A task takes several writes in quick succession, so it has no foreign keys. Its row is pruned instead.
-- Messages and parts are A2A 1.0 JSON, kept as text because jsonb cannot hold an escaped NUL.
CREATE TABLE inbox_tasks (
    id            uuid PRIMARY KEY,
    agent_id      uuid NOT NULL,
    caller_id     uuid NOT NULL,
    message_id    text NOT NULL, -- of the first message
    context_id    text NOT NULL,
    state         text NOT NULL DEFAULT 'submitted'
        CHECK (state IN ('submitted', 'working', 'input-required', 'completed', 'failed', 'rejected', 'canceled')),
    version       integer NOT NULL DEFAULT 1,
    attempt       integer NOT NULL DEFAULT 0,
    history       text[] NOT NULL,
    history_size  integer NOT NULL CONSTRAINT inbox_history_fits CHECK (history_size <= 2097152),
    result        text[] NOT NULL DEFAULT '{}', -- a list of parts for each chunk
    result_size   integer NOT NULL DEFAULT 0 CONSTRAINT inbox_result_fits CHECK (result_size <= 2097152),
    note          text NOT NULL DEFAULT '', -- the status message
    metadata      text NOT NULL,
    answer_digest bytea, -- of the latest answer in this attempt
    received_at   timestamptz NOT NULL DEFAULT now(),
    updated_at    timestamptz NOT NULL DEFAULT now(),
    lease_until   timestamptz NOT NULL DEFAULT now(),
    ends_at       timestamptz NOT NULL, -- when it expires or, once closed, when it closed
    CONSTRAINT inbox_completed_has_result CHECK (state <> 'completed' OR result_size > 0)
);

CREATE UNIQUE INDEX inbox_tasks_by_message ON inbox_tasks (caller_id, agent_id, message_id);
CREATE INDEX inbox_tasks_open ON inbox_tasks (agent_id, ends_at) WHERE state IN ('submitted', 'working', 'input-required');
