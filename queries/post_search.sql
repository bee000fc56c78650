-- search.Index explains these queries. Their form leaves the planner one choice, whatever its statistics say:
-- search_terms is in a subquery, so it runs once; other tables are read by key in subqueries, not joined;
-- and ts_match_vq is @@ in a form that the GIN index cannot take.

-- name: PostSearchIndex :exec
INSERT INTO post_search (post_id, document) VALUES (@post_id, search_words(@words::text, 'D') || array_to_tsvector(@facets::text[]))
ON CONFLICT (post_id) DO UPDATE SET document = excluded.document;

-- name: PostSearchRareTerms :one
SELECT rare_terms(@terms::text[], ARRAY(SELECT document FROM post_search ORDER BY post_id DESC LIMIT @sample_size::integer))::text[];

-- name: PostSearchRecent :many
SELECT id FROM (SELECT id FROM posts WHERE NOT is_hidden ORDER BY id DESC LIMIT @window_size::integer) AS recent
WHERE (SELECT document FROM post_search WHERE post_id = recent.id) @@ (SELECT search_terms(@terms::text[]))
ORDER BY id DESC LIMIT @most::integer;

-- name: PostSearchIndexed :many
WITH matches AS MATERIALIZED (
    SELECT post_id FROM post_search
    WHERE document @@ (SELECT search_terms(@rare::text[])) AND ts_match_vq(document, (SELECT search_terms(@terms::text[])))
)
SELECT post_id FROM (SELECT post_id FROM matches ORDER BY post_id DESC OFFSET 0) AS newest
WHERE (SELECT NOT is_hidden FROM posts WHERE id = post_id)
ORDER BY post_id DESC LIMIT @most::integer;
