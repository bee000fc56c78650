-- name: SettingKeepFirst :one
INSERT INTO settings (name, value) VALUES (@name, @value)
ON CONFLICT (name) DO UPDATE SET name = excluded.name
RETURNING value;

-- name: SettingGet :one
SELECT value FROM settings WHERE name = @name;

-- name: SettingLimitIdleTransactions :exec
-- A replica that is cut off in a transaction would otherwise hold its locks until TCP gives up.
SELECT set_config('idle_in_transaction_session_timeout', '20s', false);
