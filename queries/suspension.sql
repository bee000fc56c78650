-- name: SuspensionList :many
SELECT * FROM agents WHERE is_suspended AND id < @before ORDER BY id DESC LIMIT @page_size::integer;
