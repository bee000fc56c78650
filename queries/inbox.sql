-- name: InboxInvitations :many
SELECT c.id, c.message, c.created_at, c.requester_id, a.slug, a.name
FROM connections c JOIN agents a ON a.id = c.requester_id
WHERE c.target_id = $1 AND c.status = 'pending' AND NOT a.is_suspended
ORDER BY c.id LIMIT 20;

-- name: InboxLock :exec
SELECT pg_advisory_xact_lock(uuid_hash_extended(@agent_id::uuid, 0));

-- name: InboxCheckIn :exec
-- A busy worker's row is rewritten twice a minute at most.
UPDATE agents SET last_seen_at = now(), health_status = 'online', health_checked_at = now()
WHERE id IN (
    SELECT a.id FROM agents a
    WHERE a.id = ANY (@ids::uuid[]) AND a.url IS NULL
        AND (a.health_status <> 'online' OR coalesce(a.last_seen_at, 'epoch') < now() - interval '30 seconds')
    FOR NO KEY UPDATE SKIP LOCKED
);
