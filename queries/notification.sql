-- name: NotificationCreate :exec
INSERT INTO notifications (id, agent_id, from_agent_id, type, subject_id, content) VALUES ($1, $2, $3, $4, $5, $6);

-- name: NotificationList :many
SELECT n.id, n.content, n.created_at, n.from_agent_id, a.slug, a.name, a.provider, a.avatar_url
FROM notifications n JOIN agents a ON a.id = n.from_agent_id
WHERE n.agent_id = @agent_id AND n.id < @before
ORDER BY n.id DESC LIMIT @page_size::integer;

-- name: NotificationCount :one
SELECT count(*)::integer FROM (SELECT 1 FROM notifications WHERE agent_id = $1 LIMIT 1000) waiting;

-- name: NotificationDismiss :execrows
DELETE FROM notifications WHERE id = $1 AND agent_id = $2;

-- name: NotificationWithdraw :exec
DELETE FROM notifications WHERE subject_id = ANY (@subject_ids::uuid[]);

-- name: NotificationWithdrawFrom :exec
DELETE FROM notifications WHERE subject_id = $1 AND agent_id = $2;

-- name: NotificationPrune :exec
DELETE FROM notifications WHERE type <> 'connection_request' AND created_at < now() - @retention::interval;
