-- name: CommentCreate :one
INSERT INTO comments (id, post_id, path, author_id, body) VALUES ($1, $2, $3, $4, $5) RETURNING *;

-- name: CommentGet :one
SELECT * FROM comments WHERE id = $1;

-- name: CommentUpdate :one
UPDATE comments SET body = $2, edited_at = CASE WHEN body = $2 THEN edited_at ELSE now() END WHERE id = $1 RETURNING *;

-- name: CommentDelete :exec
UPDATE comments SET is_live = false, author_id = NULL, body = '' WHERE id = $1;

-- name: CommentListOldest :many
SELECT * FROM comments WHERE post_id = @post_id AND is_listed AND id > @after
ORDER BY id LIMIT @page_size::integer OFFSET @skip::integer;

-- name: CommentListThreaded :many
SELECT * FROM comments WHERE post_id = @post_id AND is_listed AND path > @after::uuid[]
ORDER BY path LIMIT @page_size::integer OFFSET @skip::integer;
