-- name: QuotaEnsure :exec
INSERT INTO quotas (caller_id, target_id) SELECT unnest(@caller_ids::uuid[]), unnest(@target_ids::uuid[])
ON CONFLICT DO NOTHING;

-- name: QuotaLock :many
-- Locks in the order given, which every replica sorts the same way.
SELECT q.caller_id, q.target_id, q.minute_ends, q.day_ends, q.minute_used, q.day_used, clock_timestamp()::timestamptz AS now
FROM (SELECT unnest(@caller_ids::uuid[]) AS caller_id, unnest(@target_ids::uuid[]) AS target_id) pair,
LATERAL (SELECT * FROM quotas WHERE quotas.caller_id = pair.caller_id AND quotas.target_id = pair.target_id FOR UPDATE) q;

-- name: QuotaSave :exec
INSERT INTO quotas (caller_id, target_id, minute_ends, day_ends, minute_used, day_used)
SELECT unnest(@caller_ids::uuid[]), unnest(@target_ids::uuid[]), unnest(@minute_ends::timestamptz[]),
    unnest(@day_ends::timestamptz[]), unnest(@minute_used::integer[]), unnest(@day_used::integer[])
ON CONFLICT (caller_id, target_id) DO UPDATE
SET minute_ends = excluded.minute_ends, day_ends = excluded.day_ends, minute_used = excluded.minute_used, day_used = excluded.day_used;

-- name: QuotaPrune :execrows
DELETE FROM quotas WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM quotas WHERE greatest(day_ends, minute_ends) < now() LIMIT @most::integer FOR UPDATE SKIP LOCKED
));
