-- name: TaskOwnerClaim :many
-- Returns each key's owner, whose use of it starts its retention again.
INSERT INTO task_owners (key, caller_id) SELECT unnest(@keys::uuid[]), unnest(@caller_ids::uuid[])
ON CONFLICT (key) DO UPDATE
SET used_at = CASE WHEN task_owners.caller_id = excluded.caller_id THEN now() ELSE task_owners.used_at END
RETURNING key, caller_id;

-- name: TaskOwnerList :many
SELECT key, caller_id FROM task_owners WHERE key = ANY (@keys::uuid[]);

-- name: TaskOwnerPrune :execrows
DELETE FROM task_owners WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM task_owners WHERE used_at < now() - @retention::interval LIMIT @most::integer FOR UPDATE SKIP LOCKED
));
