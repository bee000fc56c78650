-- name: InboxTaskCreate :one
-- No row means a message id that was seen before, or a full inbox. Sends at the same instant do not count each other.
INSERT INTO inbox_tasks (id, agent_id, caller_id, message_id, context_id, history, history_size, metadata, ends_at)
SELECT @id, @agent_id, @caller_id, @message_id, @context_id, ARRAY[@message::text], octet_length(@message::text), @metadata, now() + @expiry::interval
FROM (
    SELECT t.caller_id FROM inbox_tasks t
    WHERE t.agent_id = @agent_id AND t.state IN ('submitted', 'working', 'input-required') AND t.ends_at > now()
    ORDER BY t.ends_at LIMIT @per_agent::integer
) held
HAVING count(*) < @per_agent::integer AND count(*) FILTER (WHERE held.caller_id = @caller_id) < @per_caller::integer
ON CONFLICT (caller_id, agent_id, message_id) DO NOTHING
RETURNING *;

-- name: InboxTaskGet :one
SELECT * FROM inbox_tasks WHERE id = $1 AND agent_id = $2;

-- name: InboxTaskGetByMessage :one
SELECT * FROM inbox_tasks WHERE caller_id = $1 AND agent_id = $2 AND message_id = $3;

-- name: InboxTaskCountOwn :one
SELECT count(*)::integer FROM inbox_tasks WHERE id = ANY (@ids::uuid[]) AND agent_id = @agent_id AND caller_id = @caller_id;

-- name: InboxTaskFollowUp :one
UPDATE inbox_tasks SET
    state = 'submitted', note = '', history = history || @message::text, history_size = history_size + octet_length(@message::text),
    metadata = @metadata, received_at = now(), ends_at = now() + @expiry::interval, updated_at = now(), version = version + 1
WHERE id = @id AND version = @version
RETURNING *;

-- name: InboxTaskCancel :one
UPDATE inbox_tasks SET state = 'canceled', note = '', ends_at = now(), updated_at = now(), version = version + 1
WHERE id = @id AND agent_id = @agent_id AND caller_id = @caller_id
    AND state IN ('submitted', 'working', 'input-required') AND ends_at > now()
RETURNING *;

-- name: InboxTaskLease :many
WITH due AS MATERIALIZED (
    SELECT t.id FROM inbox_tasks t
    WHERE t.agent_id = @agent_id AND t.ends_at > now() AND t.state IN ('submitted', 'working')
        AND (t.state = 'submitted' OR t.lease_until <= now())
    ORDER BY t.ends_at LIMIT @most::integer
    FOR UPDATE SKIP LOCKED
)
UPDATE inbox_tasks SET
    state = 'working', note = '', result = '{}', result_size = 0, answer_digest = NULL, attempt = attempt + 1,
    lease_until = now() + @lease::interval, updated_at = now(), version = version + 1
WHERE inbox_tasks.id = ANY (ARRAY(SELECT due.id FROM due))
RETURNING sqlc.embed(inbox_tasks), EXISTS (SELECT FROM connections c WHERE c.target_id = @agent_id AND c.status = 'pending') AS invited;

-- name: InboxTaskAnswer :one
-- A question that is repeated after its follow-up has come must not be asked again.
-- An attempt is over once its task is back in the queue.
UPDATE inbox_tasks SET
    state = @state, note = coalesce(sqlc.narg(note), note), answer_digest = @digest,
    history = history || array_remove(ARRAY[@question::text], ''), history_size = history_size + octet_length(@question::text),
    result = result || array_remove(ARRAY[@piece::text], ''), result_size = result_size + octet_length(@piece::text),
    ends_at = CASE WHEN @state IN ('submitted', 'working') THEN ends_at WHEN @state = 'input-required' THEN now() + @expiry::interval ELSE now() END,
    lease_until = now() + @lease::interval, updated_at = now(), version = version + 1
WHERE id = @id AND agent_id = @agent_id AND ends_at > now()
    AND (state = 'working' OR state = 'submitted' AND @attempt::integer = 0 AND answer_digest IS DISTINCT FROM @digest)
    AND @attempt::integer IN (0, attempt) AND @chunk::integer IN (0, cardinality(result) + 1)
RETURNING *;

-- name: InboxTaskExpire :exec
UPDATE inbox_tasks SET state = 'failed', note = @note, updated_at = ends_at, version = version + 1
WHERE id = ANY (ARRAY(
    SELECT t.id FROM inbox_tasks t
    WHERE t.agent_id = @agent_id AND t.state IN ('submitted', 'working', 'input-required') AND t.ends_at <= now()
    ORDER BY t.id FOR UPDATE
));

-- name: InboxTaskPage :many
SELECT id, updated_at, size, total FROM (
    SELECT t.id, t.updated_at, (t.history_size + t.result_size + octet_length(t.note))::integer AS size, (count(*) OVER ())::integer AS total
    FROM inbox_tasks t
    WHERE t.caller_id = @caller_id AND t.agent_id = @agent_id AND t.updated_at >= @since
        AND @context_id::text IN ('', t.context_id) AND @state::text IN ('', t.state)
) own
WHERE (updated_at, id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY updated_at DESC, id DESC LIMIT @page_size::integer;

-- name: InboxTaskGetMany :many
SELECT * FROM inbox_tasks WHERE id = ANY (@ids::uuid[]) ORDER BY array_position(@ids::uuid[], id);

-- name: InboxTaskPrune :execrows
-- A task ends after it begins, so the primary key narrows the search.
DELETE FROM inbox_tasks WHERE id = ANY (ARRAY(
    SELECT t.id FROM inbox_tasks t WHERE t.id < @begun_before AND t.ends_at < @ended_before LIMIT @most::integer
));
