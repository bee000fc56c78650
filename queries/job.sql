-- name: JobClaim :execrows
INSERT INTO scheduled_jobs (name, next_run_at) VALUES (@name, now() + @period::interval)
ON CONFLICT (name) DO UPDATE SET next_run_at = excluded.next_run_at
WHERE scheduled_jobs.next_run_at <= now();
