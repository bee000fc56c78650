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

-- Sizes of big sets, without counting them. A tally is the sum of its rows.
CREATE TABLE tallies (
    id    integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name  text NOT NULL,
    count integer NOT NULL
) WITH (fillfactor = 20);

-- A writer never waits: if every row is locked it adds one, so there are no more rows than parallel writers.
-- +goose StatementBegin
CREATE FUNCTION add_to_tally(tally text, delta integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF delta = 0 THEN RETURN; END IF;
    UPDATE tallies SET count = count + delta WHERE id = (SELECT id FROM tallies WHERE name = tally LIMIT 1 FOR UPDATE SKIP LOCKED);
    IF NOT FOUND THEN
        INSERT INTO tallies (name, count) VALUES (tally, delta);
    END IF;
END $$;
-- +goose StatementEnd

-- How much more often each key is in gained than in lost, in key order.
-- +goose StatementBegin
CREATE FUNCTION net_changes(gained anyarray, lost anyarray) RETURNS TABLE (key anyelement, delta integer) LANGUAGE sql IMMUTABLE AS $$
    SELECT k, sum(d)::integer FROM (SELECT unnest(gained), 1 UNION ALL SELECT unnest(lost), -1) AS steps (k, d)
    WHERE k IS NOT NULL GROUP BY k HAVING sum(d) <> 0 ORDER BY k
$$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION count_agents() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    gained text[];
    lost text[];
BEGIN
    IF TG_OP <> 'DELETE' THEN gained := ARRAY(SELECT health_status FROM new_rows WHERE NOT is_suspended); END IF;
    IF TG_OP <> 'INSERT' THEN lost := ARRAY(SELECT health_status FROM old_rows WHERE NOT is_suspended); END IF;
    PERFORM add_to_tally('agents ' || key, delta) FROM net_changes(gained, lost);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER count_inserted AFTER INSERT ON agents REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_agents();
CREATE TRIGGER count_updated AFTER UPDATE ON agents REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION count_agents();
CREATE TRIGGER count_deleted AFTER DELETE ON agents REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION count_agents();

-- Apart from agents, so that votes and health checks never touch the GIN index.
CREATE TABLE agent_search (
    agent_id uuid PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    document tsvector NOT NULL
);

CREATE INDEX agent_search_document ON agent_search USING gin (document) WITH (fastupdate = off);

-- Words as typed, for prefixes, and their English stems, for other forms of them.
-- +goose StatementBegin
CREATE FUNCTION search_words(words text, weight "char") RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
    SELECT setweight(to_tsvector('simple', words) || to_tsvector('english', words), weight)
$$;
-- +goose StatementEnd

-- Matches the documents that have every term. A term is a facet, which starts with #, or a word of letters and digits,
-- so none is tsquery syntax. A word matches by its beginning or its stem. Stop words count only if there are no others.
-- +goose StatementBegin
CREATE FUNCTION search_terms(terms text[]) RETURNS tsquery LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    term text;
    facets text[];
    words text[];
    stop_words text[];
BEGIN
    FOREACH term IN ARRAY terms LOOP
        IF starts_with(term, '#') THEN
            facets := facets || term;
        ELSIF to_tsvector('english', term) = '' THEN
            stop_words := stop_words || (term || ':*');
        ELSE
            words := words || format('(%s)', to_tsquery('simple', term || ':*') || plainto_tsquery('english', term));
        END IF;
    END LOOP;
    RETURN array_to_string(coalesce(words, stop_words) || facets, ' & ')::tsquery;
END $$;
-- +goose StatementEnd

-- The terms that under 8% of a sample have. A stop word is never one, since a match may lack it.
-- +goose StatementBegin
CREATE FUNCTION rare_terms(terms text[], sample tsvector[]) RETURNS text[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT term FROM unnest(terms) AS term
        WHERE to_tsvector('english', term) <> '' AND 0.08 * cardinality(sample) > (
            SELECT count(*) FROM unnest(sample) AS document WHERE document @@ (SELECT search_terms(ARRAY[term]))
        )
    );
END $$;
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
CREATE INDEX connections_by_requester ON connections (requester_id, status, id);
CREATE INDEX connections_by_target ON connections (target_id, status, id);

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
