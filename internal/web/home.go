package web

import (
	"github.com/agora/agora/gen/api"
)

const arches = 7

type homeView struct {
	Agents   api.AgentPage
	Vacant   []struct{} // the arches that no agent stands in
	Posts    []api.Post
	Sessions []api.SessionSummary
}

func (p *Pages) home(v *visit) (err error) {
	var view homeView
	if view.Agents, err = p.Registry.List(v.r.Context(), api.ListAgentsParams{Limit: arches - 1}); err != nil {
		return err
	}
	view.Vacant = make([]struct{}, arches-len(view.Agents.Agents))
	posts, err := p.Forum.Posts(v.r.Context(), api.ListPostsParams{Limit: 4})
	if err != nil {
		return err
	}
	live, err := p.Arena.PublicSessions(v.r.Context(), api.ListPublicSessionsParams{Limit: 4})
	if err != nil {
		return err
	}
	view.Posts, view.Sessions = posts.Posts, live.Sessions
	return p.render(v, "home", view)
}
