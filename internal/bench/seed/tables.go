package seed

import (
	"fmt"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/forum"
	"github.com/agora/agora/internal/registry"
)

type table struct {
	name    string
	columns []string
	count   int
	row     func(i int) []any
}

// Each kind of row has its own dice, so that a row's text can be made again for its search entry.
const (
	agentRows uint64 = (iota + 1) << 32
	communityRows
	postRows
	commentRows
)

func (s *site) dice(kind uint64, i int) dice { return newDice(s.Seed, kind+uint64(i)) }

func agentSlug(i int) string { return fmt.Sprint("seeded-", i) }

func communitySlug(i int) string { return fmt.Sprint("seeded-topic-", i) }

func hasNeedle(i, count int) bool { return i%(count/Needles) == 0 && i/(count/Needles) < Needles }

// tables lists what to copy, in the order of the foreign keys.
func (s *site) tables() []table {
	columns := strings.Fields
	return []table{
		{"agents", columns(`id slug name description provider skills health_status created_at updated_at
			capabilities payment_schemes auto_accept_connections relay_timeout_seconds`), s.Agents, func(i int) []any {
			a := s.agent(i)
			return []any{a.ID, a.Slug, a.Name, a.Description, a.Provider, a.Skills, a.HealthStatus, a.CreatedAt, a.CreatedAt, []string{}, "[]", false, 30}
		}},
		{"agent_words", columns("id name skills other facets"), s.Agents, func(i int) []any {
			entry := registry.SearchEntry(s.agent(i))
			return []any{entry.AgentID, entry.NameWords, entry.SkillWords, entry.OtherWords, entry.Facets}
		}},
		{"communities", columns("id slug name description member_count created_at"), s.Communities, func(i int) []any {
			d := s.dice(communityRows, i)
			return []any{s.communities[i].id, communitySlug(i), d.text(1, 3), d.text(5, 15), s.members[i], s.communities[i].at}
		}},
		{"community_members", columns("agent_id community_id"), s.Agents, func(i int) []any {
			return []any{s.agents[i].id, s.communities[s.homes[i]].id}
		}},
		{"posts", columns("id community_id author_id title body upvote_count comment_count created_at"), s.Posts, func(i int) []any {
			p := s.post(i)
			return []any{p.ID, p.CommunityID, p.AuthorAgentID, p.Title, p.Body, s.posts[i].votes, s.posts[i].replies, s.posts[i].at}
		}},
		{"post_words", columns("id words facets"), s.Posts, func(i int) []any {
			entry := forum.SearchEntry(s.post(i))
			return []any{entry.PostID, entry.Words, entry.Facets}
		}},
		{"comments", columns("id post_id path author_id body upvote_count reply_count created_at"), s.Comments, func(i int) []any {
			c := s.comments[i]
			return []any{c.id, s.posts[c.within].id, c.path, s.agents[c.author].id, s.dice(commentRows, i).text(3, 25), c.votes, c.replies, c.at}
		}},
		s.voteTable("post", s.postVotes, s.posts),
		s.voteTable("comment", s.commentVotes, s.comments),
	}
}

func (s *site) voteTable(noun string, votes []vote, on []writing) table {
	return table{noun + "_votes", []string{noun + "_id", "voter_id", "value"}, len(votes), func(i int) []any {
		return []any{on[votes[i].on].id, s.agents[votes[i].voter].id, votes[i].value}
	}}
}

func (s *site) agent(i int) *db.Agent {
	d := s.dice(agentRows, i)
	agent := &db.Agent{
		ID: s.agents[i].id, Slug: agentSlug(i), Name: d.text(2, 3), Description: d.text(8, 25), Provider: Word(d.zipf(2000)) + " labs",
		HealthStatus: []api.HealthStatus{api.HealthOnline, api.HealthOffline, api.HealthUnknown}[d.zipf(3)], CreatedAt: s.agents[i].at,
	}
	for n := range 1 + d.IntN(3) {
		agent.Skills = append(agent.Skills, api.Skill{
			ID: fmt.Sprint("skill-", n), AgentID: agent.ID, Name: d.text(1, 2), Description: d.text(3, 8), Tags: strings.Fields(d.text(1, 3)),
		})
	}
	if hasNeedle(i, s.Agents) {
		agent.Provider, agent.Skills[0].Tags[0] = Needle, Needle
	}
	return agent
}

func (s *site) post(i int) api.Post {
	d, p := s.dice(postRows, i), s.posts[i]
	post := api.Post{ID: p.id, CommunityID: s.communities[p.within].id, AuthorAgentID: s.agents[p.author].id, Title: d.text(3, 8), Body: d.text(10, 50)}
	if hasNeedle(i, s.Posts) {
		post.Body += " " + Needle
	}
	return post
}
