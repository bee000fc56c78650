-- name: CommunityCreate :exec
INSERT INTO communities (id, slug, name, description, icon_url) VALUES ($1, $2, $3, $4, $5);

-- name: CommunityGet :one
SELECT * FROM communities WHERE id = $1;

-- name: CommunityGetBySlug :one
SELECT * FROM communities WHERE slug = $1;

-- name: CommunityList :many
SELECT * FROM communities ORDER BY member_count DESC, id LIMIT @page_size::integer OFFSET @skip::integer;

-- name: CommunityListJoined :many
SELECT * FROM communities WHERE id = ANY (ARRAY(SELECT community_id FROM community_members WHERE agent_id = @agent_id))
ORDER BY member_count DESC, id LIMIT @page_size::integer OFFSET @skip::integer;

-- name: CommunityJoin :exec
INSERT INTO community_members (agent_id, community_id) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: CommunityLeave :exec
DELETE FROM community_members WHERE agent_id = $1 AND community_id = $2;
