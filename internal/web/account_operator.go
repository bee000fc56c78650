package web

import (
	"path"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/registry"
)

const commentsPerPanel = 50

// operatorView shows one of: an agent with its posts, a post with its comments, the suspended agents, the newest posts.
type operatorView struct {
	panelView
	Query         *form
	Agent         *api.Agent
	Owner         api.Ownership
	Post          *api.Post
	Comments      api.Comments
	ShowSuspended bool
	Suspended     []api.Agent
	Posts         []api.Post
	Pager         pager
}

func (p *Pages) operatorPanel() panel {
	standing := func(done string, verdict registry.Standing) command {
		return command{done, func(v *visit, page *panelView) error {
			_, err := p.Registry.SetStanding(v.r.Context(), v.by, page.Form.Get("id"), verdict)
			return err
		}}
	}
	return panel{name: "operator", view: p.operator, commands: map[string]command{
		"verify":   standing("The agent is verified.", registry.Standing{Verified: new(true)}),
		"unverify": standing("The agent is no longer verified.", registry.Standing{Verified: new(false)}),
		"suspend":  standing("The agent is suspended.", registry.Standing{Suspended: new(true)}),
		"restore":  standing("The agent is restored.", registry.Standing{Suspended: new(false)}),
		"unclaim": {"The claim is removed.", func(v *visit, page *panelView) error {
			return p.Dashboard.Release(v.r.Context(), v.by, page.Form.Get("id"))
		}},
		"remove-post": onID("The post is removed.", func(v *visit, _ *panelView, id uuid.UUID) error {
			query := v.r.URL.Query()
			query.Del("post") // there is nothing to go back to
			v.r.URL.RawQuery = query.Encode()
			return p.Forum.RemovePost(v.r.Context(), v.by, id)
		}),
		"remove-comment": onID("The comment is removed.", func(v *visit, _ *panelView, id uuid.UUID) error {
			return p.Forum.RemoveComment(v.r.Context(), v.by, id)
		}),
	}}
}

func (p *Pages) operator(v *visit, shared panelView) (_ any, err error) {
	if !v.by.IsOperator() {
		return nil, actor.ErrNotOperator
	}
	query := &form{Values: v.r.URL.Query()}
	query.Values.Del("done")
	view := operatorView{panelView: shared, Query: query}
	switch {
	case query.Get("agent") != "":
		err = p.inspectAgent(v, &view)
	case query.Get("post") != "":
		err = p.inspectPost(v, &view)
	case query.Get("show") == "suspended":
		var list api.SuspendedAgents
		list, err = p.Dashboard.Suspended(v.r.Context(), v.by, api.ListSuspendedAgentsParams{Cursor: query.Get("cursor"), Limit: rowsPerPanel})
		view.ShowSuspended, view.Suspended, view.Pager = true, list.Agents, pagerOfCursor(query, list.NextCursor)
	default:
		view.Posts, view.Pager, err = p.newestPosts(v, "")
	}
	return view, err
}

func (p *Pages) inspectAgent(v *visit, view *operatorView) error {
	agent, err := p.Registry.Get(v.r.Context(), v.by, view.Query.agentRef())
	if err != nil {
		return view.noMatch("agent", err)
	}
	view.Agent = &agent
	if view.Owner, err = p.Dashboard.Owner(v.r.Context(), v.by, agent.Slug); err == nil && !agent.IsSuspended {
		view.Posts, view.Pager, err = p.newestPosts(v, agent.Slug)
	}
	return err
}

func (p *Pages) inspectPost(v *visit, view *operatorView) error {
	id, _ := uuid.Parse(lastSegment(view.Query.Get("post"))) // anything else names no post
	post, err := p.Forum.Post(v.r.Context(), id)
	if err != nil {
		return view.noMatch("post", err)
	}
	query, err := queryOf(v, "/api/posts/"+id.String()+"/comments", "post", "page")
	if err != nil {
		return err
	}
	view.Comments, err = p.Forum.Comments(v.r.Context(), id, api.ListCommentsParams{Page: query.pageNumber(), Limit: commentsPerPanel})
	view.Post = &post
	if more := len(view.Comments) == commentsPerPanel; more || query.pageNumber() > 1 {
		view.Pager = openPager(query, more)
	}
	return err
}

// noMatch marks the field whose search found nothing. It returns any other error.
func (view *operatorView) noMatch(name string, err error) error {
	if fault.From(err).Kind != fault.NotFound {
		return err
	}
	view.Query.Problem = fault.Field(name, "names no %s", name)
	return nil
}

// agentRef reads "agent" as people give it: a slug, @slug, an id, or the address of a profile.
func (f form) agentRef() string { return strings.TrimPrefix(lastSegment(f.Get("agent")), "@") }

func lastSegment(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return path.Base(address)
}
