package registry

import (
	"cmp"
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/search"
)

const defaultFound = 5

// List returns a page of the directory: newest first, or best match first.
func (s *Service) List(ctx context.Context, query api.ListAgentsParams) (api.AgentPage, error) {
	p := page.ByNumber(query.Page, query.Limit)
	list := api.AgentPage{Agents: []api.Agent{}, Page: p.Number, Limit: p.Size}
	cursor, err := page.ByCursor(query.Cursor, p.Size)
	if err != nil {
		return list, err
	}
	status, ranking := string(query.Status), newRanking(query.Q, query.Skill, query.Provider)
	if ranking.Words != "" && query.Cursor != "" {
		return list, fault.Field("cursor", "does not work with q")
	}
	if len(ranking.Terms) > 0 {
		ranking.Ids, list.TotalIsCapped, err = s.matches(ctx, ranking, status)
		list.Total = min(len(ranking.Ids), search.MostMatches)
	} else {
		list.Total, err = s.Store.AgentCount(ctx, status)
	}
	if err = cmp.Or(err, p.CheckDepth(list.Total)); err != nil || p.Skip() >= list.Total {
		return list, err
	}
	var ids []uuid.UUID
	if len(ranking.Terms) > 0 {
		ranking.Before, ranking.Skip, ranking.PageSize = cursor.Before, p.Skip(), min(cursor.Fetch(), list.Total-p.Skip())
		ids, err = s.Store.AgentSearchRank(ctx, ranking)
	} else {
		ids, err = s.Store.AgentListNewest(ctx, db.AgentListNewestParams{Status: status, Before: cursor.Before, Skip: p.Skip(), PageSize: cursor.Fetch()})
	}
	if err != nil {
		return list, err
	}
	ids, next := cursor.Cut(ids, func(id uuid.UUID) uuid.UUID { return id })
	if ranking.Words == "" {
		list.NextCursor = next
	}
	rows, err := s.Store.AgentsGet(ctx, ids)
	for i := range rows {
		list.Agents = append(list.Agents, s.View(actor.Actor{}, &rows[i]))
	}
	return list, err
}

// Find returns a short list of agents to call, online ones first.
func (s *Service) Find(ctx context.Context, query api.FindAgentsParams) (api.FoundAgents, error) {
	asked := api.FindQuery{Q: query.Q, Skill: query.Skill, Status: string(query.Status), Limit: cmp.Or(query.Limit, defaultFound)}
	ids, err := s.best(ctx, asked)
	if err != nil {
		return api.FoundAgents{}, err
	}
	rows, err := s.Store.AgentsGet(ctx, ids)
	found := api.FoundAgents{Agents: make([]api.FoundAgent, len(rows)), Total: len(rows), Query: asked}
	for i := range rows {
		found.Agents[i] = s.candidate(&rows[i])
	}
	return found, err
}

func (s *Service) best(ctx context.Context, query api.FindQuery) ([]uuid.UUID, error) {
	ranking := newRanking(query.Q, query.Skill, "")
	if len(ranking.Terms) == 0 {
		return s.Store.AgentListBest(ctx, query.Status, query.Limit)
	}
	ids, more, err := s.matches(ctx, ranking, query.Status)
	var favorites []uuid.UUID
	if more && err == nil {
		// The newest matches can leave out old agents that are online and well liked.
		favorites, err = s.Store.AgentListBest(ctx, query.Status, search.MostMatches)
	}
	if err != nil {
		return nil, err
	}
	ids = append(ids, favorites...)
	ranking.Ids, ranking.OnlineFirst, ranking.PageSize = ids, true, query.Limit
	return s.Store.AgentSearchRank(ctx, ranking)
}

// matches returns the newest matches. If there are more, it adds those that are named just as the query is.
func (s *Service) matches(ctx context.Context, ranking db.AgentSearchRankParams, status string) (ids []uuid.UUID, more bool, err error) {
	directory := search.Index{
		RareTerms: s.Store.AgentSearchRareTerms,
		Recent: func(ctx context.Context, terms []string, windowSize, most int) ([]uuid.UUID, error) {
			return s.Store.AgentSearchRecent(ctx, db.AgentSearchRecentParams{Status: status, Terms: terms, WindowSize: windowSize, Most: most})
		},
		Indexed: func(ctx context.Context, terms, rare []string, most int) ([]uuid.UUID, error) {
			return s.Store.AgentSearchIndexed(ctx, db.AgentSearchIndexedParams{Status: status, Terms: terms, Rare: rare, Most: most})
		},
	}
	if directory.Rows, err = s.Store.AgentCount(ctx, status); err != nil {
		return nil, false, err
	}
	ids, more, err = directory.Matches(ctx, ranking.Terms)
	if !more || ranking.Words == "" || err != nil {
		return ids, more, err
	}
	named, _, err := directory.Matches(ctx, append([]string{ranking.Exact}, ranking.Terms...))
	return append(ids, named...), true, err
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
