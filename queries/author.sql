-- Keeps the agents from being deleted or suspended until the transaction ends, and returns those in good standing.
-- name: AuthorsHold :many
SELECT id FROM agents WHERE id = ANY (@ids::uuid[]) AND NOT is_suspended ORDER BY id FOR KEY SHARE;
