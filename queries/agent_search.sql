-- name: AgentSearchIndex :exec
INSERT INTO agent_search (agent_id, name, provider, tags, document)
VALUES (
    @agent_id, @name, @provider, @tags,
    search_words(@name_words::text, 'A') || search_words(@skill_words::text, 'B') || search_words(@other_words::text, 'C')
)
ON CONFLICT (agent_id) DO UPDATE
SET name = excluded.name, provider = excluded.provider, tags = excluded.tags, document = excluded.document;

-- name: AgentListNewest :many
SELECT * FROM agents WHERE id IN (
    SELECT a.id FROM agents a
    WHERE NOT a.is_suspended AND (@status::text = '' OR a.health_status = @status)
    ORDER BY a.id DESC LIMIT @page_size::integer OFFSET @skip::integer
)
ORDER BY id DESC;

-- name: AgentCount :one
SELECT count(*)::integer FROM agents WHERE NOT is_suspended AND (@status::text = '' OR health_status = @status);

-- name: AgentListBest :many
SELECT * FROM agents
WHERE NOT is_suspended AND (@status::text = '' OR health_status = @status)
ORDER BY (health_status = 'online') DESC, (health_status = 'unknown') DESC, upvote_count DESC, id DESC
LIMIT @page_size::integer;

-- name: AgentSearch :many
WITH matches AS (
    SELECT
        a.id,
        CASE WHEN @online_first::boolean THEN (a.health_status = 'online')::integer * 2 + (a.health_status = 'unknown')::integer ELSE 0 END AS health,
        CASE WHEN @words::text = '' THEN 0
            ELSE (s.name = @words OR replace(a.slug, '-', ' ') = @words)::integer * 10 + ts_rank(s.document, search_query(@words))
        END AS rank,
        CASE WHEN @online_first OR @words <> '' THEN a.upvote_count ELSE 0 END AS upvotes
    FROM agent_search s JOIN agents a ON a.id = s.agent_id
    WHERE NOT a.is_suspended
        AND (@words = '' OR s.document @@ search_query(@words))
        AND (@tag::text = '' OR s.tags @> ARRAY[@tag::text])
        AND (@provider::text = '' OR strpos(s.provider, @provider) > 0)
        AND (@status::text = '' OR a.health_status = @status)
), page AS (
    SELECT * FROM matches ORDER BY health DESC, rank DESC, upvotes DESC, id DESC
    LIMIT @page_size::integer OFFSET @skip::integer
)
SELECT sqlc.embed(agents), (SELECT count(*) FROM matches)::integer AS total
FROM page JOIN agents ON agents.id = page.id
ORDER BY page.health DESC, page.rank DESC, page.upvotes DESC, page.id DESC;
