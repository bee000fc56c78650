-- name: AgentReserve :execrows
-- AgentUpdate fills the row in, in the same transaction.
INSERT INTO agents (
    id, slug, name, description, provider, capabilities, skills, payment_schemes, auto_accept_connections, relay_timeout_seconds
) VALUES ($1, $2, '', '', '', '{}', '[]', '[]', false, 0)
ON CONFLICT (slug) DO NOTHING;

-- name: AgentGet :one
SELECT * FROM agents WHERE id = $1;

-- name: AgentGetBySlug :one
SELECT * FROM agents WHERE slug = $1;

-- name: AgentLock :one
SELECT * FROM agents WHERE id = $1 FOR NO KEY UPDATE;

-- name: AgentIdentity :one
SELECT id, slug, name, is_verified, is_suspended FROM agents WHERE id = $1;

-- name: AgentSummaries :many
SELECT id, slug, name, provider, avatar_url FROM agents WHERE id = ANY (@ids::uuid[]);

-- name: AgentUpdate :one
UPDATE agents SET
    name = $2, description = $3, provider = $4, avatar_url = $6, capabilities = $7, skills = $8,
    payment_schemes = $9, payment_address = $10, auto_accept_connections = $11, relay_timeout_seconds = $12,
    url = $5, url_v03 = $13, tenant = $14, tenant_v03 = $15, protocol_versions = $16,
    card_url = $17, card_etag = $18, card_digest = $19, card_error = $20, card_details = $21, edited_fields = $22,
    outbound_header = $23, outbound_origin = $24, outbound_secret = $25, versions_probed_at = $26,
    health_misses = CASE WHEN url IS DISTINCT FROM $5 THEN 0 ELSE health_misses END,
    health_checked_at = CASE WHEN url IS DISTINCT FROM $5 THEN NULL ELSE health_checked_at END,
    health_status = CASE WHEN url IS DISTINCT FROM $5 THEN 'unknown' ELSE health_status END,
    updated_at = now()
WHERE id = $1
RETURNING *;

-- name: AgentNoteCardError :exec
UPDATE agents SET card_error = @card_error WHERE id = @id AND card_url = @card_url::text;

-- name: AgentDelete :exec
DELETE FROM agents WHERE id = $1;

-- name: AgentRotateSigningSecret :one
UPDATE agents SET signing_secret_version = signing_secret_version + 1 WHERE id = $1
RETURNING signing_secret_version;

-- name: AgentSetStanding :one
UPDATE agents SET
    is_verified = coalesce(sqlc.narg(verified), is_verified),
    is_suspended = coalesce(sqlc.narg(suspended), is_suspended),
    updated_at = now()
WHERE id = @id
RETURNING *;

-- name: AgentUpvote :exec
INSERT INTO agent_votes (agent_id, voter_id) VALUES ($1, $2) ON CONFLICT DO NOTHING;
