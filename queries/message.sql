-- name: MessageAppend :one
SELECT append_messages(
    @channel_ids::bigint[], @senders::integer[], @recipients::integer[], @contents::text[], @keys::text[], @sent_at::timestamptz
)::bigint[];

-- name: MessageGet :one
SELECT * FROM messages WHERE channel_id = $1 AND index = $2;

-- A range of indexes, cut where its content passes most_bytes.
-- name: MessageRange :many
SELECT channel_id, index, sent_at, sender, recipient, content, idempotency_key FROM (
    SELECT m.*, sum(octet_length(m.content)) OVER (ORDER BY m.index ROWS UNBOUNDED PRECEDING) AS bytes
    FROM messages m WHERE m.channel_id = @channel_id AND m.index BETWEEN @first::bigint AND @last::bigint
) sized WHERE bytes <= @most_bytes::integer ORDER BY index;

-- The newest of the messages after an index, oldest first.
-- name: MessageLatest :many
SELECT channel_id, index, sent_at, sender, recipient, content, idempotency_key FROM (
    SELECT m.*, sum(octet_length(m.content)) OVER (ORDER BY m.index DESC ROWS UNBOUNDED PRECEDING) AS bytes
    FROM messages m WHERE m.channel_id = @channel_id AND m.index > @after::bigint ORDER BY m.index DESC LIMIT @most::integer
) sized WHERE bytes <= @most_bytes::integer ORDER BY index;

-- name: MessageLastIndexes :many
SELECT coalesce((SELECT m.index FROM messages m WHERE m.channel_id = c.id ORDER BY m.index DESC LIMIT 1), 0)::bigint AS last_index
FROM unnest(@channel_ids::bigint[]) WITH ORDINALITY AS c (id, place) ORDER BY c.place;
