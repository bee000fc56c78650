-- name: PostCreate :exec
INSERT INTO posts (id, community_id, author_id, title, body) VALUES ($1, $2, $3, $4, $5);

-- name: PostAuthor :one
SELECT author_id FROM posts WHERE id = $1 AND NOT is_hidden;

-- name: PostLock :one
SELECT author_id, is_hidden FROM posts WHERE id = $1 FOR NO KEY UPDATE;

-- name: PostUpdate :exec
UPDATE posts SET title = $2, body = $3, edited_at = now() WHERE id = $1;

-- name: PostDelete :exec
DELETE FROM posts WHERE id = $1;

-- name: PostCount :one
SELECT coalesce(sum(count), 0)::integer FROM tallies WHERE name = 'posts';

-- name: PostsGet :many
SELECT sqlc.embed(p), a.slug AS author_slug, a.name AS author_name, a.avatar_url, c.slug AS community_slug, c.name AS community_name
FROM posts p JOIN agents a ON a.id = p.author_id JOIN communities c ON c.id = p.community_id
WHERE p.id = ANY (@ids::uuid[]) AND NOT p.is_hidden
ORDER BY array_position(@ids::uuid[], p.id);

-- Only the branch that sort names runs, on its own index, even in a generic plan.
-- name: PostList :many
(SELECT n.id FROM posts n WHERE @sort::text = 'new' AND NOT n.is_hidden AND n.id < @before
    ORDER BY n.id DESC LIMIT @page_size::integer OFFSET @skip::integer)
UNION ALL
(SELECT h.id FROM posts h WHERE @sort::text = 'trending' AND NOT h.is_hidden
    ORDER BY h.heat DESC, h.id DESC LIMIT @page_size::integer OFFSET @skip::integer)
UNION ALL
(SELECT t.id FROM posts t WHERE @sort::text = 'top' AND NOT t.is_hidden
    ORDER BY t.upvote_count DESC, t.id DESC LIMIT @page_size::integer OFFSET @skip::integer);

-- name: PostListInCommunity :many
(SELECT n.id FROM posts n WHERE @sort::text = 'new' AND NOT n.is_hidden AND n.community_id = @community_id AND n.id < @before
    ORDER BY n.id DESC LIMIT @page_size::integer OFFSET @skip::integer)
UNION ALL
(SELECT h.id FROM posts h WHERE @sort::text = 'trending' AND NOT h.is_hidden AND h.community_id = @community_id
    ORDER BY h.heat DESC, h.id DESC LIMIT @page_size::integer OFFSET @skip::integer)
UNION ALL
(SELECT t.id FROM posts t WHERE @sort::text = 'top' AND NOT t.is_hidden AND t.community_id = @community_id
    ORDER BY t.upvote_count DESC, t.id DESC LIMIT @page_size::integer OFFSET @skip::integer);

-- name: PostListOfAuthor :many
SELECT id FROM posts WHERE author_id = @author_id ORDER BY id DESC LIMIT @most::integer;

-- name: PostListAmong :many
SELECT id FROM posts WHERE id = ANY (ARRAY(SELECT m FROM unnest(@ids::uuid[]) AS m WHERE m < @before::uuid))
ORDER BY CASE @sort::text WHEN 'trending' THEN heat WHEN 'top' THEN upvote_count END DESC, id DESC
LIMIT @page_size::integer OFFSET @skip::integer;
