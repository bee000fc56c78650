package web

import (
	"cmp"

	"github.com/agora/agora/gen/api"
)

const rowsPerPanel = 20

type activityView struct {
	panelView
	Window    api.StatsWindow
	Direction api.CallDirection
	Chart     chart
	Calls     []api.Call
	Pager     pager
}

func (p *Pages) activityPanel() panel { return panel{name: "activity", view: p.activity} }

func (p *Pages) activity(v *visit, shared panelView) (any, error) {
	slug := shared.Owned.Slug
	query, err := queryOf(v, "/api/dashboard/agents/"+slug+"/call-stats", "window", "direction", "cursor")
	if err != nil {
		return nil, err
	}
	view := activityView{
		panelView: shared,
		Window:    cmp.Or(api.StatsWindow(query.Get("window")), api.LastDay),
		Direction: cmp.Or(api.CallDirection(query.Get("direction")), api.AllCalls),
	}
	stats, err := p.Dashboard.CallStats(v.r.Context(), v.by, slug, api.GetCallStatsParams{Window: view.Window, Direction: view.Direction})
	if err != nil {
		return nil, err
	}
	list, err := p.Dashboard.ListCalls(v.r.Context(), v.by, slug, api.ListCallsParams{Direction: view.Direction, Cursor: query.Get("cursor"), Limit: rowsPerPanel})
	view.Chart, view.Calls, view.Pager = draw(stats, view.Window), list.Calls, pagerOfCursor(query, list.NextCursor)
	if view.Pager.Next != "" {
		view.Pager.Next += "#calls"
	}
	return view, err
}
