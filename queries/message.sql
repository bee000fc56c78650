-- name: MessageAppend :one
SELECT append_messages(
    @channel_ids::bigint[], @senders::integer[], @recipients::integer[], @contents::text[], @keys::text[], @sent_at::timestamptz
)::bigint[];

-- A range of indexes, cut where its content passes most_bytes: at its end, or with keep_newest at its start.
-- name: MessageRange :many
SELECT index, sent_at, sender, recipient, content FROM (
    SELECT m.index, m.sent_at, m.sender, m.recipient, m.content,
        sum(octet_length(m.content)) OVER (ORDER BY CASE WHEN @keep_newest::boolean THEN -m.index ELSE m.index END) AS bytes
    FROM messages m WHERE m.channel_id = @channel_id AND m.index BETWEEN @first::bigint AND @last::bigint
) sized WHERE bytes <= @most_bytes::integer ORDER BY index;

-- name: MessageLastIndexes :many
SELECT coalesce((SELECT m.index FROM messages m WHERE m.channel_id = c.id ORDER BY m.index DESC LIMIT 1), 0)::bigint AS last_index
FROM unnest(@channel_ids::bigint[]) WITH ORDINALITY AS c (id, place) ORDER BY c.place;
