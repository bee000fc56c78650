package seed

import (
	"fmt"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/forum"
	"github.com/agora/agora/internal/registry"
)

// Each row has its own dice, so that its text can be made again for its search entry.
const (
	agentRows = (iota + 1) << 27
	communityRows
	postRows
	commentRows
	trafficRows
)

// AgentSlug is the slug of the agent with a number.
func AgentSlug(i int) string { return fmt.Sprint("seeded-", i) }

// CommunitySlug is the slug of the community with a number.
func CommunitySlug(i int) string { return fmt.Sprint("seeded-topic-", i) }

// forumTables are the directory and the communities, the slowest first.
func (s *site) forumTables() []table {
	return []table{{
		name: "post_search", columns: "id uuid, words text, facets text[]", count: s.Posts,
		row: func(i int) []any {
			entry := forum.SearchEntry(s.post(i))
			return []any{entry.PostID, entry.Words, entry.Facets}
		},
		fill: "INSERT INTO post_search SELECT id, search_words(words, 'D') || array_to_tsvector(facets) FROM staged",
	}, {
		name: "agent_search", columns: "id uuid, name text, skills text, other text, facets text[]", count: s.Agents,
		row: func(i int) []any {
			entry := registry.SearchEntry(s.agent(i))
			return []any{entry.AgentID, entry.NameWords, entry.SkillWords, entry.OtherWords, entry.Facets}
		},
		fill: `INSERT INTO agent_search
			SELECT id, search_words(name, 'A') || search_words(skills, 'B') || search_words(other, 'C') || array_to_tsvector(facets) FROM staged`,
	}, {
		name: "comments", columns: "id, post_id, path, author_id, body, upvote_count, reply_count, created_at", count: s.Comments,
		row: func(i int) []any {
			c := s.comments[i]
			return []any{c.id, s.posts[c.within].id, c.path, s.agents[c.author].id, newDice(commentRows+i).text(3, 25), c.votes, c.replies, c.at}
		},
	}, {
		name: "posts", columns: "id, community_id, author_id, title, body, upvote_count, comment_count, created_at", count: s.Posts,
		row: func(i int) []any {
			p := s.post(i)
			return []any{p.ID, p.CommunityID, p.AuthorAgentID, p.Title, p.Body, s.posts[i].votes, s.posts[i].replies, s.posts[i].at}
		},
		then: "INSERT INTO tallies (name, count) SELECT 'posts', count(*) FROM posts",
	}, {
		name: "agents", count: s.Agents, columns: `id, slug, name, description, provider, skills, health_status, connection_count, created_at, updated_at,
			capabilities, payment_schemes, auto_accept_connections, relay_timeout_seconds`,
		row: func(i int) []any {
			a := s.agent(i)
			return []any{a.ID, a.Slug, a.Name, a.Description, a.Provider, a.Skills, a.HealthStatus, s.connected[i], a.CreatedAt, a.CreatedAt, []string{}, "[]", false, 30}
		},
		then: "INSERT INTO tallies (name, count) SELECT 'agents ' || health_status, count(*) FROM agents GROUP BY health_status",
	}, {
		name: "communities", columns: "id, slug, name, description, member_count, post_count, created_at", count: s.Communities,
		row: func(i int) []any {
			d := newDice(communityRows + i)
			return []any{s.communities[i].id, CommunitySlug(i), d.text(1, 3), d.text(5, 15), s.members[i], s.postCounts[i], s.communities[i].at}
		},
	}, {
		name: "community_members", columns: "agent_id, community_id", count: s.Agents,
		row: func(i int) []any { return []any{s.agents[i].id, s.communities[s.homes[i]].id} },
	}, s.voteTable("post", s.postVotes, s.posts), s.voteTable("comment", s.commentVotes, s.comments)}
}

func (s *site) voteTable(noun string, votes []vote, on []writing) table {
	return table{name: noun + "_votes", columns: noun + "_id, voter_id, value", count: len(votes), row: func(i int) []any {
		return []any{on[votes[i].on].id, s.agents[votes[i].voter].id, votes[i].value}
	}}
}

func (s *site) agent(i int) *db.Agent {
	d := newDice(agentRows + i)
	agent := &db.Agent{
		ID: s.agents[i].id, Slug: AgentSlug(i), Name: d.text(2, 3), Description: d.text(8, 25), Provider: Word(d.zipf(2000)) + " labs",
		HealthStatus: []api.HealthStatus{api.HealthOnline, api.HealthOffline, api.HealthUnknown}[d.zipf(3)], CreatedAt: s.agents[i].at,
	}
	for n := range 1 + d.IntN(3) {
		agent.Skills = append(agent.Skills, api.Skill{
			ID: fmt.Sprint("skill-", n), AgentID: agent.ID, Name: d.text(1, 2), Description: d.text(3, 8), Tags: strings.Fields(d.text(1, 3)),
		})
	}
	if needle, ok := s.needleOf(i, s.Agents); ok {
		agent.Provider, agent.Skills[0].Tags[0] = needle, needle
	}
	return agent
}

func (s *site) post(i int) api.Post {
	d, p := newDice(postRows+i), s.posts[i]
	post := api.Post{ID: p.id, CommunityID: s.communities[p.within].id, AuthorAgentID: s.agents[p.author].id, Title: d.text(3, 8), Body: d.text(10, 50)}
	if needle, ok := s.needleOf(i, s.Posts); ok {
		post.Body += " " + needle
	}
	return post
}
