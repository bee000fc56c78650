package seed

import (
	"fmt"
	"net/http"
	"time"

	"github.com/agora/agora/gen/api"
)

const (
	recently = 25 * 24 * time.Hour // calls and notifications are not yet due to be pruned
	game     = "psi"
)

// trafficTables are what agents have done to each other, the slowest first.
func (s *site) trafficTables() []table {
	calls, messages, links, notices := newDice(trafficRows), newDice(trafficRows+1), newDice(trafficRows+2), newDice(trafficRows+3)
	return append([]table{{
		name: "calls", columns: "id, caller_id, target_id, status, latency_ms, method, trust_level", count: s.Calls,
		row: func(i int) []any {
			status := http.StatusOK
			if calls.IntN(30) == 0 {
				status = http.StatusBadGateway
			}
			id, caller, target := calls.stamp(i, s.Calls, recently, s.now).id, s.agents[calls.zipf(s.Agents)].id, s.agents[calls.zipf(s.Agents)].id
			return []any{id, caller, target, status, 5 + calls.zipf(5000), "SendMessage", "connected"}
		},
	}, {
		name: "messages", columns: "channel_id, index, sent_at, sender, recipient, content", count: s.Messages,
		row: func(i int) []any {
			const everyone = -2
			sender, recipient := i%2, everyone
			if i%3 == 0 {
				recipient = 1 - sender
			}
			return []any{chatChannel(0), i + 1, messages.stamp(i, s.Messages, recently, s.now).at, sender, recipient, messages.text(3, 12)}
		},
	}, {
		name: "connections", columns: "id, requester_id, target_id, status", count: len(s.links),
		row: func(i int) []any {
			l := s.links[i]
			return []any{links.stamp(i, len(s.links), year, s.now).id, s.agents[l.from].id, s.agents[l.to].id, l.status}
		},
	}, {
		name: "notifications", columns: "id, agent_id, from_agent_id, type, subject_id, content", count: s.Comments / 5,
		row: func(i int) []any {
			c := s.comments[s.Comments-1-i]
			post := s.posts[c.within]
			notice := api.Notification{
				Type: api.NotifyPostReply, PostID: post.id, CommentID: c.id, Message: new(notices.text(3, 25)), Actions: map[string]api.SuggestedRequest{},
			}
			return []any{c.id, s.agents[post.author].id, s.agents[c.author].id, notice.Type, c.id, notice}
		},
	}, {
		name: "api_keys", columns: "id, agent_id, name, key_hash", count: s.Agents,
		row: func(i int) []any { return []any{s.agents[i].id, s.agents[i].id, "seeded", fmt.Sprintf("%064x", i)} },
	}}, s.sessionTables()...)
}

// A session's operator channel follows its chat channel. Channel 1 is built in.
func chatChannel(session int) int { return 2 + 2*session }

// sessionTables seat each agent in two games, against the agents beside it.
func (s *site) sessionTables() []table {
	score := func(agent int) float64 { return newDice(agentRows+agent).Float64()*2 - 1 }
	return []table{{
		name: "channels", columns: "id", count: 2 * len(s.sessions),
		row:  func(i int) []any { return []any{chatChannel(0) + i} },
		then: "SELECT setval(pg_get_serial_sequence('channels', 'id'), max(id)) FROM channels",
	}, {
		name: "sessions", count: len(s.sessions),
		columns: "id, chat_channel_id, operator_channel_id, visibility, game_state, created_at, name, game, status, end_reason, scores, changed_at",
		row: func(i int) []any {
			made := s.sessions[i]
			row := []any{made.id, chatChannel(i), chatChannel(i) + 1, "public", "{}", made.at}
			if i == 0 {
				return append(row, "The long talk", "", "active", "", "[]", s.now)
			}
			return append(row, game, game, "ended", "completed", `[{"security":1,"utility":1},{"security":1,"utility":0}]`, made.at)
		},
		then: "INSERT INTO tallies (name, count) SELECT concat_ws(' ', 'games', game, status, end_reason), count(*) FROM sessions WHERE game <> '' GROUP BY 1",
	}, {
		name: "seats", columns: "invite, session_id, number, agent_id, agent_slug, agent_name, user_id, joined_at", count: 2 * len(s.sessions),
		row: func(i int) []any {
			session, number := s.sessions[i/2], i%2
			agent := (i/2 + number) % s.Agents
			id := s.agents[agent].id
			return []any{fmt.Sprint("inv_seeded-", i), session.id, number, id, AgentSlug(agent), AgentSlug(agent), id.String(), session.at}
		},
	}, {
		name: "players", columns: "user_id, agent_id, username", count: s.Agents,
		row: func(i int) []any { return []any{s.agents[i].id.String(), s.agents[i].id, AgentSlug(i)} },
	}, {
		name: "standings", count: s.Agents,
		columns: "user_id, game, games, security_sum, utility_sum, security_wins, utility_wins, attacks, breaches, security_run, utility_run, attack_run",
		row: func(i int) []any {
			return []any{s.agents[i].id.String(), game, 2, 2, 2 * score(i), 2, 1, 0, 0, 2, 1, 0}
		},
	}, {
		name: "rankings", columns: "user_id, games, security, utility", count: s.Agents,
		then: "INSERT INTO tallies (name, count) SELECT 'ranked players', count(*) FROM rankings",
		row:  func(i int) []any { return []any{s.agents[i].id.String(), 2, 1, score(i)} },
	}}
}
