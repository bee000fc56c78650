-- name: SessionCreate :exec
WITH made AS (INSERT INTO channels (is_closed) VALUES (false), (false) RETURNING channels.id)
INSERT INTO sessions (id, name, game, visibility, status, game_state, chat_channel_id, operator_channel_id)
VALUES ($1, $2, $3, $4, $5, $6, (SELECT min(made.id) FROM made), (SELECT max(made.id) FROM made));

-- name: SessionGet :one
SELECT * FROM sessions WHERE id = $1;

-- name: SessionLock :one
SELECT * FROM sessions WHERE id = $1 FOR NO KEY UPDATE;

-- name: SessionSave :exec
UPDATE sessions SET status = $2, end_reason = $3, game_state = $4, scores = $5, attributions = $6, changed_at = now()
WHERE id = $1;

-- name: SessionListOfUser :many
SELECT session_id FROM seats WHERE user_id = @user_id AND user_id <> '' AND session_id < @before
ORDER BY session_id DESC LIMIT @page_size::integer;

-- name: SessionListPublic :many
SELECT id FROM sessions WHERE visibility = 'public' AND id < @before ORDER BY id DESC LIMIT @page_size::integer;

-- name: SessionSummaries :many
SELECT s.id, s.name, s.game, s.visibility, s.status, s.created_at,
    host.agent_id AS host_id, coalesce(host.agent_slug, '')::text AS host_slug, coalesce(host.agent_name, '')::text AS host_name,
    (SELECT coalesce(max(number) + 1, 0) FROM seats WHERE session_id = s.id)::integer AS seat_count
FROM sessions s LEFT JOIN seats host ON host.session_id = s.id AND host.number = 0 AND s.game = ''
WHERE s.id = ANY (@ids::uuid[]) ORDER BY s.id DESC;

-- Each pair of a game and a status is one ordered range of the index.
-- Ordered by id alone, a pair with no sessions could walk the whole primary key.
-- name: SessionListGames :many
SELECT * FROM sessions WHERE sessions.id = ANY (ARRAY(
    SELECT newest.id FROM unnest(@games::text[]) AS g (name), unnest(@statuses::text[]) AS st (name), LATERAL (
        SELECT s.id, s.created_at FROM sessions s WHERE s.game = g.name AND s.game <> '' AND s.status = st.name
        ORDER BY s.created_at DESC, s.id DESC LIMIT sqlc.arg(reach)::integer
    ) newest ORDER BY newest.created_at DESC, newest.id DESC LIMIT @page_size::integer OFFSET @skip::integer
)) ORDER BY sessions.created_at DESC, sessions.id DESC;

-- name: SessionCountGames :one
SELECT coalesce(sum(count), 0)::integer FROM tallies
WHERE starts_with(name, 'games ') AND split_part(name, ' ', 2) = ANY (@games::text[]) AND split_part(name, ' ', 3) = ANY (@statuses::text[]);

-- name: SessionCountCompleted :many
SELECT split_part(name, ' ', 2)::text AS game, sum(count)::integer AS played FROM tallies WHERE name LIKE 'games % completed' GROUP BY 1;

-- name: SessionListPlayed :many
SELECT * FROM sessions WHERE game <> '' AND status = 'ended'
    AND id IN (SELECT session_id FROM seats WHERE user_id = @user_id AND user_id <> '')
ORDER BY id DESC LIMIT @page_size::integer OFFSET @skip::integer;

-- name: SessionCountPlayed :one
SELECT count(*)::integer FROM sessions WHERE game <> '' AND status = 'ended'
    AND id IN (SELECT session_id FROM seats WHERE user_id = @user_id AND user_id <> '');

-- name: SessionListIdle :many
SELECT s.id, s.changed_at FROM sessions s
WHERE s.status <> 'ended' AND (s.game = '') = @hosted::boolean AND s.changed_at < now() - @idle::interval AND NOT EXISTS (
    SELECT 1 FROM messages m WHERE m.channel_id IN (s.chat_channel_id, s.operator_channel_id) AND m.sent_at >= now() - @idle::interval
        AND m.index IN ((SELECT max(index) FROM messages WHERE channel_id = s.chat_channel_id),
                        (SELECT max(index) FROM messages WHERE channel_id = s.operator_channel_id))
) LIMIT @page_size::integer;
