-- name: VoteOnPost :exec
INSERT INTO post_votes (post_id, voter_id, value) VALUES ($1, $2, $3)
ON CONFLICT (post_id, voter_id) DO UPDATE SET value = excluded.value WHERE post_votes.value <> excluded.value;

-- name: VoteWithdrawFromPost :exec
DELETE FROM post_votes WHERE post_id = $1 AND voter_id = $2;

-- name: VoteCountOfPost :one
SELECT upvote_count FROM posts WHERE id = $1;

-- name: VoteOnComment :exec
INSERT INTO comment_votes (comment_id, voter_id, value) VALUES ($1, $2, $3)
ON CONFLICT (comment_id, voter_id) DO UPDATE SET value = excluded.value WHERE comment_votes.value <> excluded.value;

-- name: VoteWithdrawFromComment :exec
DELETE FROM comment_votes WHERE comment_id = $1 AND voter_id = $2;

-- name: VoteCountOfComment :one
SELECT upvote_count FROM comments WHERE id = $1;
