-- name: SettingKeepFirst :one
INSERT INTO settings (name, value) VALUES (@name, @value)
ON CONFLICT (name) DO UPDATE SET name = excluded.name
RETURNING value;
