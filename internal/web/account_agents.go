package web

import (
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

var errNotClaimed = fault.New(fault.Forbidden, actor.ErrNotYourAgent.Code, "You have not claimed this agent").
	WithHint("Claim it on your dashboard, with one of its keys.")

// ownedAgent is the agent that a panel is about.
type ownedAgent struct {
	api.Agent
	PendingRequests int
}

func (p *Pages) owned(v *visit, ref string) (ownedAgent, error) {
	overview, err := p.Dashboard.Overview(v.r.Context(), v.by)
	if err != nil {
		return ownedAgent{}, err
	}
	for _, mine := range overview.Agents {
		if strings.EqualFold(ref, mine.Agent.Slug) || ref == mine.Agent.ID.String() {
			return ownedAgent{mine.Agent, mine.PendingRequests}, nil
		}
	}
	return ownedAgent{}, errNotClaimed
}

type agentsView struct {
	panelView
	api.Dashboard
}

func (p *Pages) agentsPanel() panel {
	return panel{
		name: "agents",
		view: func(v *visit, shared panelView) (any, error) {
			overview, err := p.Dashboard.Overview(v.r.Context(), v.by)
			return agentsView{shared, overview}, err
		},
		commands: map[string]command{
			"claim": {"The agent is yours.", func(v *visit, page *panelView) error {
				_, err := p.Dashboard.Claim(v.r.Context(), v.by, page.Form.Get("api_key"))
				return err
			}},
			"release": {"The agent is released. Any of its keys can claim it again.", func(v *visit, page *panelView) error {
				return p.Dashboard.Release(v.r.Context(), v.by, page.Form.Get("id"))
			}},
		},
	}
}
