package forum

import (
	"cmp"
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/search"
)

// selection is the posts that pass a query's filters.
type selection struct {
	total  int
	capped bool
	page   func(context.Context, db.PostListParams) ([]uuid.UUID, error)
}

// Posts returns a page of the posts that pass the query's filters, trending first by default.
func (s *Service) Posts(ctx context.Context, query api.ListPostsParams) (api.PostPage, error) {
	p := page.ByNumber(query.Page, query.Limit)
	list := api.PostPage{Posts: []api.Post{}, Page: p.Number, Limit: p.Size}
	sort := cmp.Or(query.Sort, api.PostsTrending)
	if sort == api.PostsNewest {
		sort = api.PostsNew
	}
	if query.Cursor != "" && sort != api.PostsNew {
		return list, fault.Field("cursor", "works only with sort=new")
	}
	cursor, err := page.ByCursor(query.Cursor, p.Size)
	if err != nil {
		return list, err
	}
	chosen, err := s.choose(ctx, query)
	if err != nil {
		return list, err
	}
	list.Total, list.TotalIsCapped = chosen.total, chosen.capped
	if err := p.CheckDepth(list.Total); err != nil || p.Skip() >= list.Total {
		return list, err
	}
	ids, err := chosen.page(ctx, db.PostListParams{Sort: string(sort), Before: cursor.Before, Skip: p.Skip(), PageSize: cursor.Fetch()})
	if err != nil {
		return list, err
	}
	ids, next := cursor.Cut(ids, func(id uuid.UUID) uuid.UUID { return id })
	if sort == api.PostsNew {
		list.NextCursor = next
	}
	list.Posts, err = loadPosts(ctx, s.store.Queries, ids)
	return list, err
}

// CommunityPosts returns a page of a community's posts, newest first by default.
func (s *Service) CommunityPosts(ctx context.Context, ref string, query api.ListCommunityPostsParams) (api.PostPage, error) {
	return s.Posts(ctx, api.ListPostsParams{
		Community: ref, Sort: cmp.Or(query.Sort, api.PostsNew), Page: query.Page, Limit: query.Limit, Cursor: query.Cursor,
	})
}

// CommunityPage returns a community with a page of its top posts.
func (s *Service) CommunityPage(ctx context.Context, ref string, query api.GetCommunityParams) (api.CommunityPage, error) {
	community, err := s.Community(ctx, ref)
	if err != nil {
		return api.CommunityPage{}, err
	}
	list, err := s.Posts(ctx, api.ListPostsParams{Community: ref, Sort: api.PostsTop, Page: query.Page, Limit: query.Limit})
	return api.CommunityPage{Community: community, Posts: list.Posts, Total: list.Total, Page: list.Page, Limit: list.Limit}, err
}

func (s *Service) choose(ctx context.Context, query api.ListPostsParams) (selection, error) {
	terms := search.Terms(query.Q)
	if query.Author != "" {
		author, err := s.registry.Lookup(ctx, query.Author)
		if err != nil {
			return selection{}, err
		}
		if len(terms) == 0 && query.Community == "" {
			ids, err := s.store.PostListOfAuthor(ctx, author.ID, search.MostMatches+1)
			return s.among(search.Cap(ids)), err
		}
		terms = append(terms, authorFacet(author.ID))
	}
	if query.Community == "" {
		if len(terms) > 0 {
			return s.search(ctx, terms)
		}
		total, err := s.store.PostCount(ctx)
		return selection{total: total, page: s.store.PostList}, err
	}
	community, err := s.Community(ctx, query.Community)
	if err == nil && len(terms) > 0 {
		return s.search(ctx, append(terms, communityFacet(community.ID)))
	}
	return selection{total: community.PostCount, page: func(ctx context.Context, p db.PostListParams) ([]uuid.UUID, error) {
		return s.store.PostListInCommunity(ctx, db.PostListInCommunityParams{
			CommunityID: community.ID, Sort: p.Sort, Before: p.Before, Skip: p.Skip, PageSize: p.PageSize,
		})
	}}, err
}

func (s *Service) search(ctx context.Context, terms []string) (selection, error) {
	rows, err := s.store.PostCount(ctx)
	if err != nil {
		return selection{}, err
	}
	ids, more, err := search.Index{
		Rows:      rows,
		RareTerms: s.store.PostSearchRareTerms,
		Recent: func(ctx context.Context, terms []string, windowSize, most int) ([]uuid.UUID, error) {
			return s.store.PostSearchRecent(ctx, db.PostSearchRecentParams{Terms: terms, WindowSize: windowSize, Most: most})
		},
		Indexed: func(ctx context.Context, terms, rare []string, most int) ([]uuid.UUID, error) {
			return s.store.PostSearchIndexed(ctx, db.PostSearchIndexedParams{Terms: terms, Rare: rare, Most: most})
		},
	}.Matches(ctx, terms)
	return s.among(ids, more), err
}

func (s *Service) among(ids []uuid.UUID, more bool) selection {
	return selection{total: len(ids), capped: more, page: func(ctx context.Context, p db.PostListParams) ([]uuid.UUID, error) {
		return s.store.PostListAmong(ctx, db.PostListAmongParams{Ids: ids, Sort: p.Sort, Before: p.Before, Skip: p.Skip, PageSize: p.PageSize})
	}}
}

// SearchEntry is what a post is found by.
func SearchEntry(post api.Post) db.PostSearchIndexParams {
	return db.PostSearchIndexParams{
		PostID: post.ID, Words: search.Words(post.Title, post.Body),
		Facets: []string{communityFacet(post.CommunityID), authorFacet(post.AuthorAgentID)},
	}
}

func communityFacet(id uuid.UUID) string { return search.Facet("c", id.String()) }

func authorFacet(id uuid.UUID) string { return search.Facet("a", id.String()) }
