-- name: CallStats :many
-- The two index scans are merged, and stop at the limit; a UNION would read and sort both in full.
-- One row for each period with calls, numbered from 1, and row 0 for them all. Period n runs from bound n to bound n + 1.
SELECT coalesce(period, 0)::integer AS period,
    count(*)::integer AS calls,
    (count(*) FILTER (WHERE c.status >= 400))::integer AS errors,
    coalesce(percentile_disc(0.5) WITHIN GROUP (ORDER BY c.latency_ms), 0)::integer AS median_ms,
    coalesce(percentile_disc(0.95) WITHIN GROUP (ORDER BY c.latency_ms), 0)::integer AS p95_ms
FROM generate_series(1, cardinality(@bounds::uuid[]) - 1) AS period,
LATERAL (
    (SELECT m.id, m.status, m.latency_ms FROM calls m
     WHERE @made::boolean AND m.caller_id = @agent_id AND m.id >= (@bounds::uuid[])[period] AND m.id < (@bounds::uuid[])[period + 1]
     ORDER BY m.id DESC LIMIT @most::integer)
    UNION ALL
    (SELECT r.id, r.status, r.latency_ms FROM calls r
     WHERE @received::boolean AND r.target_id = @agent_id AND r.id >= (@bounds::uuid[])[period] AND r.id < (@bounds::uuid[])[period + 1]
        AND NOT (@made::boolean AND r.caller_id = @agent_id)
     ORDER BY r.id DESC LIMIT @most::integer)
    ORDER BY id DESC LIMIT @most::integer
) c
GROUP BY ROLLUP (period);
