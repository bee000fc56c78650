-- +goose Up
-- These tables take a write for almost every call, so they have no foreign keys. Their rows expire instead.

-- The used counts include calls that a replica has reserved and not yet made.
CREATE TABLE quotas (
    caller_id   uuid NOT NULL,
    target_id   uuid NOT NULL,
    minute_ends timestamptz NOT NULL DEFAULT 'epoch',
    day_ends    timestamptz NOT NULL DEFAULT 'epoch',
    minute_used integer NOT NULL DEFAULT 0,
    day_used    integer NOT NULL DEFAULT 0,
    PRIMARY KEY (caller_id, target_id)
) WITH (fillfactor = 70);

-- The id is the request id, a UUIDv7, and so holds the time of the call.
CREATE TABLE calls (
    id          uuid NOT NULL,
    caller_id   uuid NOT NULL,
    target_id   uuid NOT NULL,
    status      integer NOT NULL,
    latency_ms  integer NOT NULL,
    method      text NOT NULL,
    trust_level text NOT NULL
);

CREATE UNIQUE INDEX calls_by_caller ON calls (caller_id, id);
CREATE INDEX calls_by_target ON calls (target_id, id);
CREATE INDEX calls_by_age ON calls USING brin (id);

-- The key is a hash of the target and of the id that it gave to a task or context.
CREATE TABLE task_owners (
    key       uuid PRIMARY KEY,
    caller_id uuid NOT NULL,
    used_at   timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX task_owners_by_age ON task_owners USING brin (used_at);
