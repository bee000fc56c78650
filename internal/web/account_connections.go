package web

import (
	"cmp"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
)

type connectionsView struct {
	panelView
	Status api.ConnectionFilter
	Rows   []connectionRow
	Pager  pager
}

// connectionRow is a connection as the owned side sees it.
type connectionRow struct {
	api.Connection
	Other             api.AgentSummary
	Incoming, Blocker bool
}

func (p *Pages) connectionsPanel() panel {
	answer := func(done string, action api.ConnectionAction) command {
		return onID(done, func(v *visit, page *panelView, id uuid.UUID) error {
			_, err := p.Dashboard.Answer(v.r.Context(), v.by, id, page.Owned.ID, action)
			return err
		})
	}
	disconnect := func(v *visit, page *panelView, id uuid.UUID) error {
		return p.Dashboard.Disconnect(v.r.Context(), v.by, id, page.Owned.ID)
	}
	const blocked = "The agent is blocked."
	return panel{name: "connections", view: p.ownedConnections, commands: map[string]command{
		"accept":  answer("The request is accepted.", api.Accept),
		"decline": answer("The request is declined.", api.Decline),
		"block":   answer(blocked, api.Block),
		"remove":  onID("The connection is removed.", disconnect),
		"unblock": onID("Your block is lifted.", disconnect),
		"block-named": {blocked, func(v *visit, page *panelView) error {
			_, err := p.Dashboard.Block(v.r.Context(), v.by, page.Owned.Slug, page.Form.agentRef())
			return err
		}},
	}}
}

func (p *Pages) ownedConnections(v *visit, shared panelView) (any, error) {
	query, err := queryOf(v, "/api/connections", "status", "cursor")
	if err != nil {
		return nil, err
	}
	view, mine := connectionsView{panelView: shared, Status: cmp.Or(api.ConnectionFilter(query.Get("status")), api.AllConnections)}, shared.Owned.ID
	list, err := p.Dashboard.ListConnections(v.r.Context(), v.by, shared.Owned.Slug,
		api.ListConnectionsParams{Status: view.Status, Cursor: query.Get("cursor"), Limit: rowsPerPanel})
	for _, c := range list.Connections {
		row := connectionRow{Connection: c, Other: c.Target, Incoming: c.TargetID == mine, Blocker: slices.Contains(c.BlockedBy, mine)}
		if row.Incoming {
			row.Other = c.Requester
		}
		view.Rows = append(view.Rows, row)
	}
	view.Pager = pagerOfCursor(query, list.NextCursor)
	return view, err
}
