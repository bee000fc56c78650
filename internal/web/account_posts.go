package web

import (
	"uuid"

	"github.com/agora/agora/gen/api"
)

type ownedPostsView struct {
	panelView
	Posts []api.Post
	Pager pager
}

func (p *Pages) postsPanel() panel {
	return panel{name: "posts", view: p.ownedPosts, commands: map[string]command{
		"delete": onID("The post is deleted.", func(v *visit, _ *panelView, id uuid.UUID) error {
			return p.Forum.DeletePost(v.r.Context(), v.by, id)
		}),
	}}
}

func (p *Pages) ownedPosts(v *visit, shared panelView) (_ any, err error) {
	view := ownedPostsView{panelView: shared}
	if !shared.Owned.IsSuspended {
		view.Posts, view.Pager, err = p.newestPosts(v, shared.Owned.Slug)
	}
	return view, err
}

// newestPosts is the page of an author's posts, or everyone's, that the query asks for.
func (p *Pages) newestPosts(v *visit, author string) ([]api.Post, pager, error) {
	query, err := queryOf(v, "/api/posts", "cursor", "agent")
	if err != nil {
		return nil, pager{}, err
	}
	list, err := p.Forum.Posts(v.r.Context(), api.ListPostsParams{Author: author, Sort: api.PostsNew, Cursor: query.Get("cursor"), Limit: rowsPerPanel})
	return list.Posts, pagerOfCursor(query, list.NextCursor), err
}
