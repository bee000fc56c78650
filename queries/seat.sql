-- name: SeatCreateOpen :many
INSERT INTO seats (session_id, invite) SELECT @session_id, unnest(@invites::text[]) RETURNING *;

-- name: SeatReserve :one
INSERT INTO seats (session_id, invite, agent_id, agent_slug, agent_name) VALUES ($1, $2, $3, $4, $5) RETURNING *;

-- name: SeatTake :one
UPDATE seats SET number = $2, user_id = $3, key_hash = $4, agent_id = $5, agent_slug = $6, agent_name = $7, joined_at = now()
WHERE invite = $1 RETURNING *;

-- name: SeatOffer :execrows
UPDATE seats SET is_offered = true WHERE invite = $1 AND NOT is_offered;

-- name: SeatGet :one
SELECT * FROM seats WHERE invite = $1;

-- name: SeatGetByKey :one
SELECT session_id, number::integer AS number FROM seats WHERE key_hash = @key_hash::text;

-- name: SeatList :many
SELECT * FROM seats WHERE session_id = ANY (@session_ids::uuid[]) ORDER BY session_id, number, invite;
