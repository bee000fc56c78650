-- name: ConnectionCreate :one
INSERT INTO connections (id, requester_id, target_id, status, message, resolved_at)
VALUES (@id, @requester_id, @target_id, @status, @message, CASE WHEN @status::text <> 'pending' THEN now() END)
ON CONFLICT DO NOTHING
RETURNING *;

-- name: ConnectionBlock :one
INSERT INTO connections (id, requester_id, target_id, status, blocked_by, resolved_at)
VALUES (@id, @blocker_id, @blocked_id, 'blocked', ARRAY[@blocker_id::uuid], now())
ON CONFLICT (least(requester_id, target_id), greatest(requester_id, target_id)) DO UPDATE
SET status = 'blocked', resolved_at = now(),
    blocked_by = array_remove(connections.blocked_by, @blocker_id::uuid) || excluded.blocked_by
RETURNING *;

-- name: ConnectionBetween :one
SELECT * FROM connections
WHERE least(requester_id, target_id) = least(@one::uuid, @other::uuid)
    AND greatest(requester_id, target_id) = greatest(@one::uuid, @other::uuid);

-- name: ConnectionLock :one
SELECT * FROM connections WHERE id = $1 FOR UPDATE;

-- name: ConnectionResolve :one
UPDATE connections SET status = $2, resolved_at = now() WHERE id = $1 RETURNING *;

-- name: ConnectionSetBlockers :exec
UPDATE connections SET blocked_by = $2 WHERE id = $1;

-- name: ConnectionDelete :exec
DELETE FROM connections WHERE id = $1;

-- name: ConnectionList :many
-- The newest of each status and direction, so that each comes from one range of an index.
SELECT * FROM connections WHERE id IN (
    SELECT newest.id FROM unnest(ARRAY['pending', 'connected', 'declined', 'blocked']) AS wanted (status), LATERAL (
        (SELECT c.id FROM connections c WHERE c.requester_id = @agent_id AND c.status = wanted.status AND c.id < @before
         ORDER BY c.id DESC LIMIT @page_size::integer)
        UNION ALL
        (SELECT c.id FROM connections c WHERE c.target_id = @agent_id AND c.status = wanted.status AND c.id < @before
         ORDER BY c.id DESC LIMIT @page_size::integer)
    ) newest
    WHERE @status::text IN ('all', wanted.status)
    ORDER BY newest.id DESC LIMIT @page_size::integer
)
ORDER BY id DESC;
