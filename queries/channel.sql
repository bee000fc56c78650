-- name: ChannelClose :exec
UPDATE channels SET is_closed = true WHERE id = ANY (@ids::bigint[]);

-- Those of the keys that may no longer follow a channel.
-- name: ChannelLapsedKeys :many
SELECT wanted.id::uuid FROM unnest(@key_ids::uuid[]) AS wanted (id)
WHERE NOT EXISTS (SELECT 1 FROM api_keys k JOIN agents a ON a.id = k.agent_id WHERE k.id = wanted.id AND NOT a.is_suspended);
