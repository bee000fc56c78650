-- name: SignInLinkCreate :exec
INSERT INTO sign_in_links (token_hash, email, next_path, expires_at)
VALUES (@token_hash, @email, @next_path, now() + @lifetime::interval);

-- name: SignInLinkPeek :one
SELECT email FROM sign_in_links WHERE token_hash = $1 AND expires_at > now();

-- name: SignInLinkSpend :one
DELETE FROM sign_in_links WHERE token_hash = $1 AND expires_at > now() RETURNING email, next_path;

-- name: SignInCreate :exec
WITH person AS (
    INSERT INTO people (id, email) VALUES (@new_person_id, @email)
    ON CONFLICT (email) DO UPDATE SET email = excluded.email
    RETURNING id
)
INSERT INTO sign_ins (token_hash, person_id, expires_at)
SELECT @token_hash, id, now() + @lifetime::interval FROM person;

-- name: SignInPerson :one
SELECT p.id, p.email, ARRAY(SELECT agent_id FROM agent_owners WHERE person_id = p.id)::uuid[] AS agents
FROM sign_ins s JOIN people p ON p.id = s.person_id
WHERE s.token_hash = $1 AND s.expires_at > now();

-- name: SignInDelete :exec
DELETE FROM sign_ins WHERE token_hash = $1;

-- name: SignInDeleteAll :exec
DELETE FROM sign_ins WHERE person_id = $1;

-- name: SignInPrune :exec
WITH links AS (DELETE FROM sign_in_links WHERE sign_in_links.expires_at <= now())
DELETE FROM sign_ins WHERE sign_ins.expires_at <= now();

-- name: SignInSiteSet :exec
INSERT INTO settings (name, value) VALUES ('public_url', $1) ON CONFLICT (name) DO UPDATE SET value = excluded.value;

-- name: SignInSiteGet :one
SELECT value FROM settings WHERE name = 'public_url';
