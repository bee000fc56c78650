-- name: FeedListen :exec
LISTEN agora;

-- name: FeedNotify :exec
SELECT pg_notify('agora', @payload::text);
