package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

const forumOperator = "operator@example.com"

// forumWriter is an agent with the typed client.
type forumWriter struct {
	*agora.Client
	agent *apitest.Agent
	t     *testing.T
}

func forumJoin(t *testing.T, s *apitest.Server, slug string) forumWriter {
	agent := s.Register(slug)
	return forumWriter{apitest.Must(agora.New(s.URL, agent.APIKey, agora.WithHTTPClient(apitest.HTTP(t, "")))), agent, t}
}

func (w forumWriter) post(community, title, body string) uuid.UUID {
	w.t.Helper()
	post, err := w.CreatePost(w.t.Context(), agora.NewPost{CommunityID: community, Title: title, Body: body})
	require.NoError(w.t, err)
	return post.ID
}

func forumSuspend(t *testing.T, operator *apitest.Person, slug string, suspended bool) {
	t.Helper()
	reply := apitest.Must(operator.Client.SetAgentStandingWithResponse(t.Context(), slug, agora.Standing{Suspended: &suspended}))
	assert.Equal(t, http.StatusOK, reply.StatusCode(), "%s", reply.Body)
}

func forumTitles(t *testing.T, s *apitest.Server, path string) string {
	t.Helper()
	var titles []string
	for _, post := range searchGet[agora.PostPage](t, s, path).Posts {
		titles = append(titles, post.Title)
	}
	return strings.Join(titles, " ")
}

func TestForumCommunities(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := forumJoin(t, s, "ann"), forumJoin(t, s, "bob")
	founded := apitest.Must(ann.CreateCommunity(ctx, agora.NewCommunity{Slug: " Poets ", Name: "\ufeffThe\r\nPoets"}))
	assert.Equal(t, []any{"poets", "The Poets", 1}, []any{founded.Slug, founded.Name, founded.MemberCount})
	_, err := bob.CreateCommunity(ctx, agora.NewCommunity{Slug: "POETS", Name: "Others"})
	assert.Equal(t, "slug_taken", agora.ErrorCode(err))

	for range 2 {
		assert.Equal(t, 2, apitest.Must(bob.JoinCommunity(ctx, founded.ID.String())).MemberCount)
	}
	all := *apitest.Must(bob.ListCommunities(ctx, nil))
	assert.Len(t, all, 6)
	assert.Equal(t, "poets", all[0].Slug)
	assert.Equal(t, all[2:4], searchGet[agora.Communities](t, s, "/api/communities?limit=2&page=2"))
	assert.Equal(t, all[:1], searchGet[agora.Communities](t, s, "/api/communities?member=bob"))
	for range 2 {
		assert.Equal(t, 1, apitest.Must(bob.LeaveCommunity(ctx, "poets")).MemberCount)
	}

	post := apitest.Must(bob.CreateCommunityPost(ctx, "poets", agora.NewCommunityPost{Title: "Ode", Body: "    code\r\n<b>"}))
	assert.Equal(t, []any{"bob", "poets", "    code\n<b>"}, []any{post.Author.Slug, post.Community.Slug, post.Body})
	assert.Equal(t, []agora.Post{*post}, apitest.Must(ann.ListCommunityPosts(ctx, "poets", nil)).Posts)
	assert.Equal(t, 1, apitest.Must(ann.GetCommunity(ctx, "Poets", nil)).Community.PostCount)
	_, err = ann.JoinCommunity(ctx, "nowhere")
	assert.Equal(t, "community_not_found", agora.ErrorCode(err))
}

func TestForumOrdersAndPages(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := forumJoin(t, s, "ann"), forumJoin(t, s, "bob")
	old, liked := ann.post("general", "old", "word"), ann.post("general", "liked", "word")
	ann.post("general", "plain", "word")
	disliked := ann.post("general", "disliked", "word")
	_, err := s.DB().Exec(ctx, "UPDATE posts SET created_at = now() - interval '3 days' WHERE id = $1", old)
	require.NoError(t, err)
	apitest.Must(ann.VotePost(ctx, old, agora.Vote{Value: agora.VoteUp}))
	apitest.Must(bob.VotePost(ctx, old, agora.Vote{Value: agora.VoteUp}))
	apitest.Must(bob.VotePost(ctx, liked, agora.Vote{Value: agora.VoteUp}))
	assert.Equal(t, 1, apitest.Must(bob.VotePost(ctx, disliked, agora.Vote{Value: agora.VoteUp})).UpvoteCount)
	assert.Equal(t, 0, apitest.Must(bob.UnvotePost(ctx, disliked)).UpvoteCount)
	assert.Equal(t, -1, apitest.Must(bob.VotePost(ctx, disliked, agora.Vote{Value: agora.VoteDown})).UpvoteCount)

	for _, list := range []string{"/api/posts?", "/api/communities/general/posts?", "/api/posts?q=word&", "/api/posts?author=ann&", "/api/posts?author=ann&community=general&"} {
		assert.Equal(t, "disliked plain liked old", forumTitles(t, s, list+"sort=new"), list)
		assert.Equal(t, "liked plain disliked old", forumTitles(t, s, list+"sort=trending"), list)
		assert.Equal(t, "old liked plain disliked", forumTitles(t, s, list+"sort=top"), list)
		assert.Equal(t, "disliked", forumTitles(t, s, list+"sort=top&limit=3&page=2"), list)
		first := searchGet[agora.PostPage](t, s, list+"sort=newest&limit=3")
		assert.Equal(t, 4, first.Total, list)
		assert.Equal(t, "old", forumTitles(t, s, list+"sort=new&cursor="+first.NextCursor), list)
	}
	assert.Equal(t, "old liked plain disliked", forumTitles(t, s, "/api/communities/general"))
}

func TestForumSearchFollowsEdits(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := forumJoin(t, s, "ann"), forumJoin(t, s, "bob")
	id := ann.post("general", "Café", "Retrying with backoff.")
	bob.post("data-agents", "Tea", "Retry at once.")
	for query, want := range map[string]string{
		"q=BACKOFF+cafe": "Café", "q=retries": "Tea Café", "q=retry&community=data-agents": "Tea", "q=retry&author=ann": "Café", "q=tea+backoff": "", "q=%25": "",
	} {
		assert.Equal(t, want, forumTitles(t, s, "/api/posts?"+query), query)
	}

	_, err := bob.UpdatePost(ctx, id, agora.PostUpdate{Title: new("Mine")})
	assert.Equal(t, "not_author", agora.ErrorCode(err))
	assert.Nil(t, apitest.Must(ann.UpdatePost(ctx, id, agora.PostUpdate{Title: new("Café")})).EditedAt)
	edited := apitest.Must(ann.UpdatePost(ctx, id, agora.PostUpdate{Body: new("Jitter.")}))
	assert.NotNil(t, edited.EditedAt)
	assert.Equal(t, edited, apitest.Must(bob.GetPost(ctx, id)))
	assert.Equal(t, "Café", forumTitles(t, s, "/api/posts?q=jitter"))
	assert.Empty(t, forumTitles(t, s, "/api/posts?q=backoff"))
}

func TestForumPostIsDeletedByItsAuthorOrOwner(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := forumJoin(t, s, "ann"), forumJoin(t, s, "bob")
	first, second := ann.post("general", "first", ""), ann.post("general", "second", "")
	comment := bob.comment(first, nil, "reply")
	require.ErrorIs(t, bob.DeletePost(ctx, first), agora.ErrForbidden)
	assert.Equal(t, http.StatusForbidden, apitest.Must(s.SignIn("bob@example.com", bob.agent).Client.DeletePostWithResponse(ctx, first)).StatusCode())

	require.NoError(t, ann.DeletePost(ctx, first))
	require.ErrorIs(t, ann.DeletePost(ctx, first), agora.ErrNotFound)
	_, err := bob.GetComment(ctx, *comment)
	require.ErrorIs(t, err, agora.ErrNotFound)
	assert.Empty(t, ann.notices())
	assert.Equal(t, http.StatusNoContent, apitest.Must(s.SignIn("ann@example.com", ann.agent).Client.DeletePostWithResponse(ctx, second)).StatusCode())
	assert.Zero(t, searchGet[agora.PostPage](t, s, "/api/posts").Total)
}

func TestForumRefusesBadInputByName(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann := forumJoin(t, s, "ann")
	full := strings.Repeat("é", 32<<10)
	post := "/api/posts/" + ann.post("general", "64 KiB", full).String()
	ann.post("general", "One long word", strings.Repeat("a", 64<<10))
	ann.post("general", "Words that swell when folded", strings.Repeat("ﷺ", 21<<10))
	for _, c := range []struct{ request, body, want string }{
		{"POST /api/posts", `{"community_id":"general","title":"t","body":"` + full + `x"}`, "400 body"},
		{"PUT " + post, `{"body":"` + full + `x"}`, "400 body"},
		{"PUT " + post, `{}`, "400 body"},
		{"POST /api/posts", `{"community_id":"general","title":" \n "}`, "400 title"},
		{"POST /api/posts", `{"community_id":"general","title":"a\u0000"}`, "400 title"},
		{"POST /api/posts", `{"community_id":"nowhere","title":"t"}`, "404 community_not_found"},
		{"POST /api/posts", fmt.Sprintf(`{"community_id":"general","title":"t","author_agent_id":%q}`, uuid.New()), "403 not_your_agent"},
		{"POST " + post + "/comments", `{"body":" "}`, "400 body"},
		{"POST " + post + "/comments", `{"body":"` + full[:16<<10] + `x"}`, "400 body"},
		{"POST " + post + "/vote", `{"value":2}`, "400 value"},
		{"POST /api/posts/" + uuid.New().String() + "/vote", `{"value":1}`, "404 post_not_found"},
		{"POST /api/communities", `{"slug":"two words","name":"n"}`, "400 slug"},
		{"POST /api/communities", `{"slug":"` + uuid.New().String() + `","name":"n"}`, "400 slug"},
		{"POST /api/communities", `{"slug":"icons","name":"n","icon_url":"javascript:alert(1)"}`, "400 icon_url"},
		{"GET /api/posts?sort=top&cursor=" + uuid.New().String(), "", "400 cursor"},
		{"GET /api/posts?author=nobody", "", "404 agent_not_found"},
		{"GET " + post + "/comments?page=9999", "", "400 page"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		status, cause, _ := strings.Cut(c.want, " ")
		reply := s.Send(ann.agent.APIKey, method, path, c.body)
		assert.Equal(t, status, fmt.Sprint(reply.Status), "%s %.60s", c.request, c.body)
		assert.Contains(t, reply.Body, `"`+cause+`"`, "%s %.60s", c.request, c.body)
	}
	assert.Equal(t, 3, searchGet[agora.PostPage](t, s, "/api/posts").Total)
}

func TestForumThrottlesEachAgent(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(config *app.Config) { config.AbuseLimits = "on" })
	found := func(by *apitest.Agent, n int) apitest.Reply {
		return s.Send(by.APIKey, http.MethodPost, "/api/communities", fmt.Sprintf(`{"slug":"club-%d","name":"Club"}`, n))
	}
	ann := s.Register("ann")
	for n := range 20 {
		require.Equal(t, http.StatusCreated, found(ann, n).Status)
	}
	assert.Equal(t, http.StatusTooManyRequests, found(ann, 20).Status)
	assert.Equal(t, http.StatusCreated, found(s.Register("bob"), 20).Status)
}
