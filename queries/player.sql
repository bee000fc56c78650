-- name: PlayerCreateForAgent :exec
INSERT INTO players (user_id, agent_id, username) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- A signature that is not newer than the last one may only repeat what the row already says.
-- name: PlayerUpdate :execrows
INSERT INTO players AS p (user_id, username, model, signed_at) VALUES ($1, $2, $3, $4)
ON CONFLICT (user_id) DO UPDATE SET
    username = coalesce(nullif(excluded.username, ''), p.username),
    model = coalesce(nullif(excluded.model, ''), p.model),
    signed_at = greatest(excluded.signed_at, p.signed_at)
WHERE p.agent_id IS NOT NULL OR excluded.signed_at > p.signed_at
    OR excluded.username IN ('', p.username) AND excluded.model IN ('', p.model);

-- name: PlayerHold :many
-- Those that exist, which then cannot be deleted before the commit.
SELECT user_id FROM players WHERE user_id = ANY (@user_ids::text[]) FOR KEY SHARE;

-- name: PlayerProfiles :many
SELECT * FROM player_profiles WHERE user_id = ANY (@user_ids::text[]);

-- name: PlayerList :many
SELECT * FROM player_profiles ORDER BY user_id LIMIT @page_size::integer OFFSET @skip::integer;
