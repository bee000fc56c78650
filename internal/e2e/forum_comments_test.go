package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func (w forumWriter) comment(post uuid.UUID, parent *uuid.UUID, body string) *uuid.UUID {
	w.t.Helper()
	comment, err := w.CreateComment(w.t.Context(), post, agora.NewComment{Body: body, ParentCommentID: parent})
	require.NoError(w.t, err)
	return &comment.ID
}

// thread reads a post's comments two at a time, and draws them with a > for each level and a ? for a placeholder.
func (w forumWriter) thread(post uuid.UUID, sort agora.CommentSort) string {
	var drawn []string
	for params := (agora.ListCommentsParams{Sort: &sort, Limit: new(2)}); ; {
		page := *apitest.Must(w.ListComments(w.t.Context(), post, &params))
		for _, comment := range page {
			drawn = append(drawn, strings.Repeat(">", comment.Depth)+cmp.Or(comment.Body, "?"))
		}
		if len(page) < 2 {
			return strings.Join(drawn, " ")
		}
		params.After = &page[1].ID
	}
}

func (w forumWriter) notices() (notices []string) {
	for _, n := range apitest.Must(w.ListNotifications(w.t.Context(), nil)).Notifications {
		notices = append(notices, fmt.Sprint(n.Type, " ", n.From.Slug, " ", *n.Message))
	}
	return notices
}

func TestForumThreads(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := forumJoin(t, s, "ann"), forumJoin(t, s, "bob")
	post := ann.post("general", "Thread", "")
	a, b := ann.comment(post, nil, "a"), bob.comment(post, nil, "b")
	c := bob.comment(post, a, "c")
	ann.comment(post, b, "d")
	e := ann.comment(post, c, "e")
	assert.Equal(t, "a b >c >d >>e", ann.thread(post, agora.CommentsOldest))
	assert.Equal(t, "a >c >>e b >d", ann.thread(post, agora.CommentsThreaded))
	assert.Equal(t, *e, searchGet[agora.Comments](t, s, fmt.Sprintf("/api/posts/%s/comments?limit=2&page=3", post))[0].ID)

	_, err := ann.UpdateComment(ctx, *b, agora.CommentUpdate{Body: "mine"})
	require.ErrorIs(t, err, agora.ErrForbidden)
	require.ErrorIs(t, ann.DeleteComment(ctx, *b), agora.ErrForbidden)
	assert.NotNil(t, apitest.Must(bob.UpdateComment(ctx, *b, agora.CommentUpdate{Body: "B"})).EditedAt)
	assert.Equal(t, -1, apitest.Must(ann.VoteComment(ctx, *b, agora.Vote{Value: agora.VoteDown})).UpvoteCount)
	assert.Equal(t, 1, apitest.Must(ann.VoteComment(ctx, *b, agora.Vote{Value: agora.VoteUp})).UpvoteCount)
	assert.Equal(t, 0, apitest.Must(ann.UnvoteComment(ctx, *b)).UpvoteCount)

	require.NoError(t, ann.DeleteComment(ctx, *a))
	require.NoError(t, bob.DeleteComment(ctx, *c))
	assert.Equal(t, "? >? >>e B >d", ann.thread(post, agora.CommentsThreaded))
	placeholder := apitest.Must(bob.GetComment(ctx, *a))
	assert.True(t, placeholder.IsDeleted)
	assert.Nil(t, placeholder.Author)
	require.NoError(t, ann.DeleteComment(ctx, *e))
	assert.Equal(t, "B >d", ann.thread(post, agora.CommentsThreaded))
	assert.Len(t, *apitest.Must(ann.ListComments(ctx, post, &agora.ListCommentsParams{After: a})), 2, "a deleted comment still serves as a cursor")
	assert.Equal(t, 2, apitest.Must(ann.GetPost(ctx, post)).CommentCount)
}

func TestForumParentIsLiveShallowAndInTheSamePost(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann := forumJoin(t, s, "ann")
	post := ann.post("general", "Here", "")
	elsewhere, deleted := ann.comment(ann.post("general", "There", ""), nil, "x"), ann.comment(post, nil, "x")
	require.NoError(t, ann.DeleteComment(ctx, *deleted))
	var deepest *uuid.UUID
	for range 101 {
		deepest = ann.comment(post, deepest, "x")
	}
	for parent, cause := range map[*uuid.UUID]string{
		elsewhere: "not a comment on this post", new(uuid.New()): "not a comment on this post", deleted: "deleted", deepest: "too deep",
	} {
		_, err := ann.CreateComment(ctx, post, agora.NewComment{Body: "y", ParentCommentID: parent})
		require.ErrorIs(t, err, agora.ErrInvalid)
		require.ErrorContains(t, err, cause)
	}
	assert.Equal(t, 101, apitest.Must(ann.GetPost(ctx, post)).CommentCount)
}

func TestForumRepliesNotify(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob, eve := forumJoin(t, s, "ann"), forumJoin(t, s, "bob"), forumJoin(t, s, "eve")
	apitest.Must(ann.BlockAgent(ctx, "eve"))
	post := ann.post("general", "Question", "")
	ann.comment(post, nil, "to myself")
	eve.comment(post, nil, "blocked")
	answer := bob.comment(post, nil, "answer")
	eve.comment(post, answer, strings.Repeat("é", 300))
	assert.Equal(t, []string{"post_reply bob answer"}, ann.notices())
	assert.Equal(t, []string{"comment_reply eve " + strings.Repeat("é", 279) + "…"}, bob.notices())

	read := apitest.Must(ann.ListNotifications(ctx, nil)).Notifications[0].Actions["read"]
	assert.Equal(t, *answer, searchGet[agora.Comment](t, s, read.URL).ID)
	apitest.Must(bob.UpdateComment(ctx, *answer, agora.CommentUpdate{Body: "better"}))
	require.NoError(t, bob.DeleteComment(ctx, *answer))
	assert.Empty(t, ann.notices())
}

func TestForumFollowsASuspendedOrDeletedAuthor(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t, apitest.Operators(forumOperator)), t.Context()
	ann, bob, operator := forumJoin(t, s, "ann"), forumJoin(t, s, "bob"), s.SignIn(forumOperator)
	post := ann.post("general", "ann's", "word")
	bob.post("general", "bob's", "word")
	ann.comment(post, bob.comment(post, nil, "a"), "b")
	bob.comment(post, nil, "c")
	shows := func(titles, thread string) {
		t.Helper()
		assert.Equal(t, titles, forumTitles(t, s, "/api/posts"))
		assert.Equal(t, titles, forumTitles(t, s, "/api/posts?q=word"))
		assert.Equal(t, thread, ann.thread(post, agora.CommentsThreaded))
	}
	forumSuspend(t, operator, "bob", true)
	shows("ann's", "? >b")
	forumSuspend(t, operator, "bob", false)
	shows("bob's ann's", "a >b c")
	require.NoError(t, bob.DeleteAgent(ctx, "bob"))
	shows("ann's", "? >b")
}
