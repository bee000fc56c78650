-- name: HealthClaim :many
-- Stamping an agent before its probe keeps the checks of several replicas off each other's agents.
UPDATE agents SET health_checked_at = now()
WHERE id IN (
    SELECT a.id FROM agents a
    WHERE a.id > @after AND NOT a.is_suspended AND a.url IS NOT NULL
        AND coalesce(a.health_checked_at + @rest::interval, a.created_at + @grace::interval) <= now()
    ORDER BY a.id LIMIT @page_size::integer
    FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING *;

-- name: HealthRecord :exec
-- A probe of a URL that the agent has since left counts for nothing. Rows are locked in id order, as connections do.
WITH probes AS (
    SELECT unnest(@ids::uuid[]) AS id, unnest(@urls::text[]) AS url, unnest(@answered::boolean[]) AS answered
), locked AS (
    SELECT a.id, p.answered FROM agents a JOIN probes p ON p.id = a.id AND p.url = a.url
    WHERE a.id = ANY (@ids::uuid[])
    ORDER BY a.id FOR NO KEY UPDATE OF a
)
UPDATE agents SET
    health_misses = CASE WHEN locked.answered THEN 0 ELSE health_misses + 1 END,
    health_status = CASE
        WHEN locked.answered THEN 'online'
        WHEN health_misses + 1 >= @misses_to_offline::integer THEN 'offline'
        ELSE health_status
    END,
    last_seen_at = CASE WHEN locked.answered THEN now() ELSE last_seen_at END,
    health_checked_at = now()
FROM locked WHERE agents.id = locked.id;

-- name: HealthLearnVersions :exec
UPDATE agents SET protocol_versions = @versions, versions_probed_at = now()
WHERE id = @id AND url = @url::text AND card_url IS NULL AND 'a2a_version' <> ALL (edited_fields);

-- name: HealthJudgeInboxes :exec
-- A check-in makes an inbox agent online by itself.
UPDATE agents SET health_status = 'offline', health_checked_at = now()
WHERE id IN (
    SELECT a.id FROM agents a
    WHERE a.url IS NULL AND a.health_status = 'online' AND a.last_seen_at <= now() - @online_for::interval
    FOR NO KEY UPDATE SKIP LOCKED
);
