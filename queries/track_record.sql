-- name: TrackRecord :one
-- 499 is a caller that left, which says nothing of the agent.
WITH latest AS (
    SELECT id, caller_id, status, latency_ms FROM calls WHERE target_id = @agent_id ORDER BY id DESC LIMIT @most::integer
)
SELECT
    count(*)::integer AS calls,
    count(DISTINCT caller_id)::integer AS callers,
    count(*) FILTER (WHERE status <> 499)::integer AS finished,
    count(*) FILTER (WHERE status BETWEEN 200 AND 399)::integer AS succeeded,
    coalesce(percentile_disc(0.5) WITHIN GROUP (ORDER BY latency_ms) FILTER (WHERE status <> 499), 0)::integer AS median_latency_ms,
    (SELECT id FROM latest ORDER BY id DESC LIMIT 1)::uuid AS last_id
FROM latest
HAVING count(*) > 0;
