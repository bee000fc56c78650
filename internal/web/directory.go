package web

import (
	"github.com/agora/agora/gen/api"
)

const agentsPerPage = 24

type directoryView struct {
	Query *form
	api.AgentPage
	Pager pager
}

// Filtered reports whether the list is less than the whole directory.
func (d directoryView) Filtered() bool {
	return d.Query.Get("q")+d.Query.Get("skill")+d.Query.Get("status")+d.Query.Get("provider") != ""
}

func (p *Pages) directory(v *visit) error {
	query, err := queryOf(v, "/api/agents", "q", "skill", "status", "provider", "page")
	view := directoryView{Query: query}
	if err == nil {
		view.AgentPage, err = p.Registry.List(v.r.Context(), api.ListAgentsParams{
			Q: query.Get("q"), Skill: query.Get("skill"), Status: api.HealthStatus(query.Get("status")), Provider: query.Get("provider"),
			Page: query.pageNumber(), Limit: agentsPerPage,
		})
	}
	if err != nil {
		return p.renderMistake(v, "directory", view, query, err)
	}
	view.Pager = pagerOfTotal(query, agentsPerPage, view.Total)
	return p.render(v, "directory", view)
}
