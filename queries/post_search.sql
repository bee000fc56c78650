-- search.Index explains these queries. Each search_terms call is a subquery, so that it runs once and not per row.

-- name: PostSearchIndex :exec
INSERT INTO post_search (post_id, document) VALUES (@post_id, search_words(@words::text, 'D') || array_to_tsvector(@facets::text[]))
ON CONFLICT (post_id) DO UPDATE SET document = excluded.document;

-- name: PostSearchRareTerms :one
SELECT rare_terms(@terms::text[], ARRAY(SELECT document FROM post_search ORDER BY post_id DESC LIMIT @sample_size::integer))::text[];

-- name: PostSearchRecent :many
SELECT post_id FROM (SELECT post_id, document FROM post_search ORDER BY post_id DESC LIMIT @window_size::integer) AS recent
WHERE document @@ (SELECT search_terms(@terms::text[])) AND (SELECT NOT is_hidden FROM posts WHERE id = post_id)
ORDER BY post_id DESC LIMIT @most::integer;

-- name: PostSearchIndexed :many
WITH matches AS MATERIALIZED (
    SELECT post_id FROM post_search
    WHERE document @@ (SELECT search_terms(@rare::text[])) AND ts_match_vq(document, (SELECT search_terms(@terms::text[])))
)
SELECT post_id FROM (SELECT post_id FROM matches ORDER BY post_id DESC OFFSET 0) AS newest
WHERE (SELECT NOT is_hidden FROM posts WHERE id = post_id)
ORDER BY post_id DESC LIMIT @most::integer;
