-- name: CallAppend :copyfrom
INSERT INTO calls (id, caller_id, target_id, status, latency_ms, method, trust_level) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: CallList :many
(SELECT * FROM calls c WHERE @made::boolean AND c.caller_id = @agent_id AND c.id < @before ORDER BY c.id DESC LIMIT @page_size::integer)
UNION
(SELECT * FROM calls c WHERE @received::boolean AND c.target_id = @agent_id AND c.id < @before ORDER BY c.id DESC LIMIT @page_size::integer)
ORDER BY id DESC LIMIT @page_size::integer;

-- name: CallPrune :execrows
DELETE FROM calls WHERE ctid = ANY (ARRAY(SELECT c.ctid FROM calls c WHERE c.id < @before LIMIT @most::integer));
