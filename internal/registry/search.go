package registry

import (
	"cmp"
	"context"
	"slices"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/search"
	"github.com/agora/agora/internal/store"
)

const defaultFound = 5

// List returns a page of the directory: newest first, or best match first.
func (s *Service) List(ctx context.Context, query api.ListAgentsParams) (api.AgentPage, error) {
	p := page.ByNumber(query.Page, query.Limit)
	filter := db.AgentSearchParams{
		Words: search.Words(query.Q), Tag: search.Fold(query.Skill), Provider: search.Fold(query.Provider),
		Status: string(query.Status), Skip: p.Skip(), PageSize: p.Size,
	}
	list := api.AgentPage{Page: p.Number, Limit: p.Size}
	var rows []db.Agent
	var err error
	if filter.Words+filter.Tag+filter.Provider != "" {
		rows, list.Total, err = s.search(ctx, filter)
	} else if list.Total, err = s.Store.AgentCount(ctx, filter.Status); err == nil {
		rows, err = s.Store.AgentListNewest(ctx, db.AgentListNewestParams{Status: filter.Status, Skip: filter.Skip, PageSize: p.Size})
	}
	list.Agents = make([]api.Agent, len(rows))
	for i := range rows {
		list.Agents[i] = s.View(actor.Actor{}, &rows[i])
	}
	return list, err
}

// Find returns a short list of agents to call, online ones first.
func (s *Service) Find(ctx context.Context, query api.FindAgentsParams) (api.FoundAgents, error) {
	filter := db.AgentSearchParams{
		OnlineFirst: true, Words: search.Words(query.Q), Tag: search.Fold(query.Skill),
		Status: string(query.Status), PageSize: cmp.Or(query.Limit, defaultFound),
	}
	var rows []db.Agent
	var err error
	if filter.Words+filter.Tag != "" {
		rows, _, err = s.search(ctx, filter)
	} else {
		rows, err = s.Store.AgentListBest(ctx, filter.Status, filter.PageSize)
	}
	found := api.FoundAgents{
		Agents: make([]api.FoundAgent, len(rows)), Total: len(rows),
		Query: api.FindQuery{Q: query.Q, Skill: query.Skill, Status: filter.Status, Limit: filter.PageSize},
	}
	for i := range rows {
		found.Agents[i] = s.candidate(&rows[i])
	}
	return found, err
}

func (s *Service) search(ctx context.Context, filter db.AgentSearchParams) (agents []db.Agent, total int, err error) {
	rows, err := s.Store.AgentSearch(ctx, filter)
	if err == nil && len(rows) == 0 && filter.Skip > 0 {
		// The total comes with the rows, and a page past the end has none.
		filter.Skip, filter.PageSize = 0, 1
		_, total, err = s.search(ctx, filter)
	}
	for _, row := range rows {
		agents, total = append(agents, row.Agent), row.Total
	}
	return agents, total, err
}

func (s *Service) candidate(row *db.Agent) api.FoundAgent {
	found := api.FoundAgent{
		ID: row.ID, Slug: row.Slug, Name: row.Name, Description: row.Description, Provider: row.Provider,
		RelayURL: s.Site.Relay(row.Slug), Delivery: delivery(row), Health: row.HealthStatus,
		Upvotes: row.UpvoteCount, Connections: row.ConnectionCount, Skills: make([]api.FoundSkill, len(row.Skills)),
	}
	for i, skill := range row.Skills {
		found.Skills[i] = api.FoundSkill{Name: skill.Name, Tags: skill.Tags}
	}
	return found
}

// index makes the agent findable by its present words.
func index(ctx context.Context, tx *store.Tx, agent *db.Agent) error {
	tags := []string{}
	var skillTexts []string
	otherTexts := []string{agent.Description, agent.Provider}
	for _, skill := range agent.Skills {
		skillTexts = append(append(skillTexts, skill.Name), skill.Tags...)
		otherTexts = append(otherTexts, skill.Description)
		for _, tag := range skill.Tags {
			tags = append(tags, search.Fold(tag))
		}
	}
	slices.Sort(tags)
	return tx.AgentSearchIndex(ctx, db.AgentSearchIndexParams{
		AgentID: agent.ID, Name: search.Words(agent.Name), Provider: search.Fold(agent.Provider), Tags: slices.Compact(tags),
		NameWords: indexedWords(agent.Name, agent.Slug), SkillWords: indexedWords(skillTexts...), OtherWords: indexedWords(otherTexts...),
	})
}

// indexedWords stops well short of the 1 MB that a tsvector can hold.
func indexedWords(texts ...string) string {
	const most = 20_000
	words := []rune(search.Words(texts...))
	return string(words[:min(len(words), most)])
}
