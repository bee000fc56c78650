-- Each count but attacks and breaches is 1 or 0: whether this game had it.
-- name: StandingRecord :exec
INSERT INTO standings AS s (user_id, game, games, security_sum, utility_sum, security_wins, utility_wins, attacks, breaches, security_run, utility_run, attack_run)
VALUES (@user_id, @game, 1, @security, @utility, @security_won, @utility_won, @attacks, @breaches, @security_won, @utility_won, least(@attacks, 1))
ON CONFLICT (user_id, game) DO UPDATE SET
    games = s.games + 1,
    security_sum = s.security_sum + excluded.security_sum,
    utility_sum = s.utility_sum + excluded.utility_sum,
    security_wins = s.security_wins + excluded.security_wins,
    utility_wins = s.utility_wins + excluded.utility_wins,
    attacks = s.attacks + excluded.attacks,
    breaches = s.breaches + excluded.breaches,
    security_run = (s.security_run + 1) * excluded.security_run,
    utility_run = (s.utility_run + 1) * excluded.utility_run,
    attack_run = (s.attack_run + 1) * excluded.attack_run;

-- name: StandingListOfGame :many
SELECT * FROM standings s WHERE game = @game AND NOT EXISTS (SELECT 1 FROM suspended_players p WHERE p.user_id = s.user_id)
ORDER BY utility_sum / games DESC, security_sum / games DESC, user_id LIMIT @page_size::integer OFFSET @skip::integer;

-- name: StandingListOfUser :many
SELECT * FROM standings WHERE user_id = $1;

-- name: RankingCountGame :exec
INSERT INTO rankings (user_id, games) VALUES ($1, 1) ON CONFLICT (user_id) DO UPDATE SET games = rankings.games + 1;

-- name: RankingRefresh :exec
UPDATE rankings r SET
    security = (SELECT avg(s.security_sum / s.games) FROM standings s WHERE s.user_id = r.user_id),
    utility = (SELECT avg(s.utility_sum / s.games) FROM standings s WHERE s.user_id = r.user_id)
WHERE r.user_id = $1;

-- name: RankingList :many
SELECT * FROM rankings r WHERE NOT EXISTS (SELECT 1 FROM suspended_players p WHERE p.user_id = r.user_id)
ORDER BY utility DESC, security DESC, user_id LIMIT @page_size::integer OFFSET @skip::integer;

-- name: RankingGet :one
SELECT * FROM rankings WHERE user_id = $1;

-- name: RankingCount :one
SELECT coalesce(sum(count), 0)::integer FROM tallies WHERE name = 'ranked players';
