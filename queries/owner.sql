-- name: OwnerLock :exec
SELECT 1 FROM people WHERE id = $1 FOR NO KEY UPDATE;

-- name: OwnerAgentCount :one
SELECT count(*)::integer FROM agent_owners WHERE person_id = $1;

-- name: OwnerClaim :execrows
-- Going through the key's row refuses a key that is revoked but still in a cache.
INSERT INTO agent_owners (agent_id, person_id)
SELECT k.agent_id, @person_id FROM api_keys k WHERE k.id = @key_id FOR KEY SHARE;

-- name: OwnerRelease :exec
DELETE FROM agent_owners WHERE agent_id = @agent_id AND (person_id = @person_id OR @by_operator::boolean);

-- name: OwnerGet :one
SELECT p.email, o.claimed_at FROM agent_owners o JOIN people p ON p.id = o.person_id WHERE o.agent_id = $1;

-- name: OwnerAgents :many
SELECT sqlc.embed(a), o.claimed_at,
    (SELECT count(*) FROM (SELECT 1 FROM connections c WHERE c.target_id = a.id AND c.status = 'pending' LIMIT 1000) p)::integer AS pending_requests
FROM agent_owners o JOIN agents a ON a.id = o.agent_id
WHERE o.person_id = $1
ORDER BY a.slug;

-- name: OwnerConnection :one
SELECT requester_id, target_id, blocked_by FROM connections WHERE id = $1;

-- name: OwnerRevokeKeys :many
DELETE FROM api_keys WHERE agent_id = $1 RETURNING id, key_hash;
