-- name: KeyCreate :one
INSERT INTO api_keys (id, agent_id, name, key_hash) VALUES ($1, $2, $3, $4) RETURNING created_at;

-- name: KeyGetByHash :one
SELECT id, agent_id FROM api_keys WHERE key_hash = $1;

-- name: KeyGet :one
SELECT agent_id, key_hash FROM api_keys WHERE id = $1;

-- name: KeyList :many
SELECT id, name, last_used_at, created_at FROM api_keys WHERE agent_id = $1 ORDER BY id DESC;

-- name: KeyCount :one
SELECT count(*)::integer FROM api_keys WHERE agent_id = $1;

-- name: KeyDelete :exec
DELETE FROM api_keys WHERE id = $1;

-- name: KeyTouch :exec
-- A locked key is being revoked, or touched by another replica; skipping it avoids a deadlock.
WITH used AS (
    SELECT k.id, u.at
    FROM (SELECT unnest(@ids::uuid[]) AS id, unnest(@times::timestamptz[]) AS at) u
    JOIN api_keys k ON k.id = u.id
    FOR NO KEY UPDATE OF k SKIP LOCKED
)
UPDATE api_keys SET last_used_at = greatest(last_used_at, used.at) FROM used WHERE api_keys.id = used.id;
