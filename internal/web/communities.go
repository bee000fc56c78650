package web

import (
	"github.com/agora/agora/gen/api"
)

const (
	communitiesPerPage = 24
	postsPerPage       = 25
)

type communitiesView struct {
	Communities []api.Community
	Pager       pager
}

func (p *Pages) communities(v *visit) error {
	query, err := queryOf(v, "/api/communities", "page")
	if err != nil {
		return err
	}
	list, err := p.Forum.Communities(v.r.Context(), api.ListCommunitiesParams{Page: query.pageNumber(), Limit: communitiesPerPage})
	if err != nil {
		return err
	}
	return p.render(v, "communities", communitiesView{list, openPager(query, len(list) == communitiesPerPage)})
}

type postsView struct {
	Community *api.Community // nil in the list of all posts
	Query     *form
	api.PostPage
	Orders []tab
	Pager  pager
}

// posts lists and searches the posts of one community, or of all.
func (p *Pages) posts(v *visit) error {
	query, err := queryOf(v, "/api/posts", "q", "author", "sort", "page")
	view := postsView{Query: query, Orders: query.tabs("sort", "Trending", "New", "Top")}
	slug := v.r.PathValue("slug")
	if slug != "" {
		community, err := p.Forum.Community(v.r.Context(), slug)
		if err != nil {
			return err
		}
		view.Community = &community
	}
	if err == nil {
		view.PostPage, err = p.Forum.Posts(v.r.Context(), api.ListPostsParams{
			Q: query.Get("q"), Community: slug, Author: query.Get("author"), Sort: api.PostSort(query.Get("sort")),
			Page: query.pageNumber(), Limit: postsPerPage,
		})
	}
	if err != nil {
		return p.renderMistake(v, "posts", view, query, err)
	}
	view.Pager = pagerOfTotal(query, postsPerPage, view.Total)
	return p.render(v, "posts", view)
}
