-- search.Index explains the search queries, and post_search.sql their form.
-- Where a status is optional, only one branch of the union runs, on its own index, even in a generic plan.

-- name: AgentSearchIndex :exec
INSERT INTO agent_search (agent_id, document)
VALUES (
    @agent_id,
    search_words(@name_words::text, 'A') || search_words(@skill_words::text, 'B') || search_words(@other_words::text, 'C')
        || array_to_tsvector(@facets::text[])
)
ON CONFLICT (agent_id) DO UPDATE SET document = excluded.document;

-- name: AgentCount :one
SELECT coalesce(sum(count), 0)::integer FROM tallies WHERE starts_with(name, 'agents ' || @status::text);

-- name: AgentsGet :many
SELECT * FROM agents WHERE id = ANY (ARRAY(SELECT unnest(@ids::uuid[]))) ORDER BY array_position(@ids::uuid[], id);

-- name: AgentListNewest :many
(SELECT a.id FROM agents a WHERE @status::text = '' AND NOT a.is_suspended AND a.id < @before
    ORDER BY a.id DESC LIMIT @page_size::integer OFFSET @skip::integer)
UNION ALL
(SELECT s.id FROM agents s WHERE @status::text <> '' AND NOT s.is_suspended AND s.health_status = @status AND s.id < @before
    ORDER BY s.id DESC LIMIT @page_size::integer OFFSET @skip::integer);

-- name: AgentListBest :many
(SELECT a.id FROM agents a WHERE @status::text = '' AND NOT a.is_suspended
    ORDER BY (a.health_status = 'online') DESC, (a.health_status = 'unknown') DESC, a.upvote_count DESC, a.id DESC LIMIT @page_size::integer)
UNION ALL
(SELECT s.id FROM agents s WHERE @status::text <> '' AND NOT s.is_suspended
    AND (s.health_status = 'online') = (SELECT @status = 'online') AND (s.health_status = 'unknown') = (SELECT @status = 'unknown')
    ORDER BY s.upvote_count DESC, s.id DESC LIMIT @page_size::integer);

-- name: AgentSearchRareTerms :one
SELECT rare_terms(@terms::text[], ARRAY(SELECT document FROM agent_search ORDER BY agent_id DESC LIMIT @sample_size::integer))::text[];

-- name: AgentSearchRecent :many
WITH recent AS MATERIALIZED (
    (SELECT a.id FROM agents a WHERE @status::text = '' AND NOT a.is_suspended ORDER BY a.id DESC LIMIT @window_size::integer)
    UNION ALL
    (SELECT s.id FROM agents s WHERE @status::text <> '' AND NOT s.is_suspended AND s.health_status = @status
        ORDER BY s.id DESC LIMIT @window_size::integer)
)
SELECT id FROM recent WHERE (SELECT document FROM agent_search WHERE agent_id = recent.id) @@ (SELECT search_terms(@terms::text[]))
LIMIT @most::integer;

-- name: AgentSearchIndexed :many
WITH matches AS MATERIALIZED (
    SELECT agent_id FROM agent_search
    WHERE document @@ (SELECT search_terms(@rare::text[])) AND ts_match_vq(document, (SELECT search_terms(@terms::text[])))
)
SELECT agent_id FROM (SELECT agent_id FROM matches ORDER BY agent_id DESC OFFSET 0) AS newest
WHERE (SELECT NOT is_suspended AND @status::text IN ('', health_status) FROM agents WHERE id = agent_id)
ORDER BY agent_id DESC LIMIT @most::integer;

-- Orders those of the candidates that have the terms. exact is the facet of a name that is just the query.
-- A whole word scores twice, by its beginning and by its stem. Ranking by any word, not all, leaves out their order.
-- name: AgentSearchRank :many
WITH scored AS (
    SELECT a.id, a.health_status, a.upvote_count, (
        SELECT CASE WHEN @words::text = '' THEN 0
            ELSE (s.document @@ (SELECT CAST(@exact::text AS tsquery)))::integer * 10
                + ts_rank(s.document, (SELECT to_tsquery('simple', replace(@words, ' ', ':* | ') || ':*')))
                + ts_rank(s.document, (SELECT to_tsquery('english', replace(@words, ' ', ' | '))))
        END
        FROM agent_search s WHERE s.agent_id = a.id AND ts_match_vq(s.document, (SELECT search_terms(@terms::text[])))
    ) AS rank
    FROM agents a WHERE a.id = ANY (ARRAY(SELECT c FROM unnest(@ids::uuid[]) AS c WHERE c < @before::uuid))
    OFFSET 0
)
SELECT id FROM scored WHERE rank IS NOT NULL
ORDER BY @online_first::boolean AND health_status = 'online' DESC, @online_first AND health_status = 'unknown' DESC,
    rank DESC, CASE WHEN @online_first OR @words <> '' THEN upvote_count END DESC, id DESC
LIMIT @page_size::integer OFFSET @skip::integer;
