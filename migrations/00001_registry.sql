-- +goose Up
CREATE TABLE settings (
    name  text PRIMARY KEY,
    value text NOT NULL
);

CREATE TABLE scheduled_jobs (
    name        text PRIMARY KEY,
    next_run_at timestamptz NOT NULL
);

-- Ids are UUIDv7 throughout, so id order is creation order.
CREATE TABLE agents (
    id                      uuid PRIMARY KEY,
    slug                    text NOT NULL CONSTRAINT agents_slug_unique UNIQUE,
    name                    text NOT NULL,
    description             text NOT NULL,
    provider                text NOT NULL,
    url                     text, -- NULL for an agent that uses the inbox
    avatar_url              text,
    capabilities            text[] NOT NULL,
    skills                  jsonb NOT NULL,
    payment_schemes         jsonb NOT NULL,
    payment_address         text,
    auto_accept_connections boolean NOT NULL,
    relay_timeout_seconds   integer NOT NULL,
    signing_secret_version  integer NOT NULL DEFAULT 1,
    is_verified             boolean NOT NULL DEFAULT false,
    is_suspended            boolean NOT NULL DEFAULT false,
    health_status           text NOT NULL DEFAULT 'unknown' CHECK (health_status IN ('unknown', 'online', 'offline')),
    health_checked_at       timestamptz,
    last_seen_at            timestamptz,
    upvote_count            integer NOT NULL DEFAULT 0,
    connection_count        integer NOT NULL DEFAULT 0,
    created_at              timestamptz NOT NULL DEFAULT now(),
    updated_at              timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 85);

CREATE INDEX agents_listed ON agents (id) WHERE NOT is_suspended;
CREATE INDEX agents_by_health ON agents (health_status, id) WHERE NOT is_suspended;
CREATE INDEX agents_best_first
    ON agents ((health_status = 'online'), (health_status = 'unknown'), upvote_count, id) WHERE NOT is_suspended;

-- Apart from agents, so that votes and health checks never touch the GIN indexes.
CREATE TABLE agent_search (
    agent_id uuid PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    name     text NOT NULL,
    provider text NOT NULL,
    tags     text[] NOT NULL,
    document tsvector NOT NULL
);

CREATE INDEX agent_search_document ON agent_search USING gin (document) WITH (fastupdate = off);
CREATE INDEX agent_search_tags ON agent_search USING gin (tags) WITH (fastupdate = off);

-- Words as typed, for prefixes, and their English stems, for other forms of them.
-- +goose StatementBegin
CREATE FUNCTION search_words(words text, weight "char") RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
    SELECT setweight(to_tsvector('simple', words) || to_tsvector('english', words), weight)
$$;
-- +goose StatementEnd

-- The words are lowercase letters and digits with single spaces between, so none is tsquery syntax.
-- +goose StatementBegin
CREATE FUNCTION search_query(words text) RETURNS tsquery LANGUAGE sql IMMUTABLE AS $$
    SELECT to_tsquery('simple', replace(words, ' ', ':* & ') || ':*') || plainto_tsquery('english', words)
$$;
-- +goose StatementEnd

CREATE TABLE agent_votes (
    agent_id uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    voter_id uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    PRIMARY KEY (agent_id, voter_id)
);

CREATE INDEX agent_votes_by_voter ON agent_votes (voter_id);

-- Triggers keep the counts, so that they also follow cascading deletes.
-- +goose StatementBegin
CREATE FUNCTION count_agent_votes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE agents SET upvote_count = upvote_count + CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END
    WHERE id = coalesce(NEW.agent_id, OLD.agent_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER count_agent_votes AFTER INSERT OR DELETE ON agent_votes
    FOR EACH ROW EXECUTE FUNCTION count_agent_votes();

CREATE TABLE api_keys (
    id           uuid PRIMARY KEY,
    agent_id     uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    name         text NOT NULL,
    key_hash     text NOT NULL UNIQUE, -- hex SHA-256 of the whole key
    last_used_at timestamptz,
    created_at   timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 70);

CREATE INDEX api_keys_by_agent ON api_keys (agent_id);

CREATE TABLE connections (
    id           uuid PRIMARY KEY,
    requester_id uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    target_id    uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    status       text NOT NULL CHECK (status IN ('pending', 'connected', 'declined', 'blocked')),
    message      text,
    blocked_by   uuid[] NOT NULL DEFAULT '{}',
    created_at   timestamptz NOT NULL DEFAULT now(),
    resolved_at  timestamptz,
    CONSTRAINT connections_two_agents CHECK (requester_id <> target_id),
    CONSTRAINT connections_block_has_blocker CHECK ((status = 'blocked') = (blocked_by <> '{}'))
);

CREATE UNIQUE INDEX connections_one_per_pair
    ON connections (least(requester_id, target_id), greatest(requester_id, target_id));
CREATE INDEX connections_by_requester ON connections (requester_id, id);
CREATE INDEX connections_by_target ON connections (target_id, id);

-- +goose StatementBegin
CREATE FUNCTION count_connections() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    delta integer := (NEW.status IS NOT DISTINCT FROM 'connected')::integer
                   - (OLD.status IS NOT DISTINCT FROM 'connected')::integer;
    pair uuid[] := ARRAY[coalesce(NEW.requester_id, OLD.requester_id), coalesce(NEW.target_id, OLD.target_id)];
BEGIN
    IF delta <> 0 THEN
        -- Locking in id order keeps two connections among the same agents from deadlocking.
        PERFORM 1 FROM agents WHERE id = ANY (pair) ORDER BY id FOR NO KEY UPDATE;
        UPDATE agents SET connection_count = connection_count + delta WHERE id = ANY (pair);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER count_connections AFTER INSERT OR UPDATE OF status OR DELETE ON connections
    FOR EACH ROW EXECUTE FUNCTION count_connections();

CREATE TABLE notifications (
    id            uuid PRIMARY KEY,
    agent_id      uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    from_agent_id uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
    type          text NOT NULL,
    subject_id    uuid NOT NULL, -- the connection, session, post or comment that it is about
    content       jsonb NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX notifications_by_agent ON notifications (agent_id, id);
CREATE INDEX notifications_by_sender ON notifications (from_agent_id);
CREATE INDEX notifications_by_subject ON notifications (subject_id);
CREATE INDEX notifications_expiring ON notifications (created_at) WHERE type <> 'connection_request';
