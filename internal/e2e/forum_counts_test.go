package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// forumMiscounts names each kept count that differs from its rows.
const forumMiscounts = `SELECT ARRAY(
	SELECT 'votes of post ' || id FROM posts p WHERE upvote_count <> (SELECT coalesce(sum(value), 0) FROM post_votes WHERE post_id = p.id)
	UNION SELECT 'comments of post ' || id FROM posts p WHERE comment_count <> (SELECT count(*) FROM comments WHERE post_id = p.id AND is_live)
	UNION SELECT 'votes of comment ' || id FROM comments c WHERE upvote_count <> (SELECT coalesce(sum(value), 0) FROM comment_votes WHERE comment_id = c.id)
	UNION SELECT 'replies to ' || id FROM comments c
		WHERE reply_count <> (SELECT count(*) FROM comments r WHERE r.path[cardinality(r.path) - 1] = c.id AND r.is_listed)
	UNION SELECT 'members of ' || slug FROM communities c WHERE member_count <> (SELECT count(*) FROM community_members WHERE community_id = c.id)
	UNION SELECT 'posts of ' || slug FROM communities c WHERE post_count <> (SELECT count(*) FROM posts WHERE community_id = c.id AND NOT is_hidden)
	UNION SELECT 'hiding of post ' || p.id FROM posts p JOIN agents a ON a.id = author_id WHERE is_hidden <> is_suspended
	UNION SELECT 'hiding of comment ' || c.id FROM comments c JOIN agents a ON a.id = author_id WHERE is_live = is_suspended
	UNION SELECT 'all posts' WHERE (SELECT sum(count) FROM tallies WHERE name = 'posts') <> (SELECT count(*) FROM posts WHERE NOT is_hidden)
	UNION SELECT 'all agents' WHERE (SELECT sum(count) FROM tallies WHERE name LIKE 'agents %') <> (SELECT count(*) FROM agents WHERE NOT is_suspended)
)`

// forumCrowd is what parallel writers have made so far. They act on the latest few, so that they collide.
type forumCrowd struct {
	mu       sync.Mutex
	posts    []uuid.UUID
	comments []agora.Comment
}

func forumLatest[T any](c *forumCrowd, dice *rand.Rand, items *[]T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return (*items)[len(*items)-1-dice.IntN(min(len(*items), 4))]
}

func forumAdd[T any](c *forumCrowd, items *[]T, item T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*items = append(*items, item)
}

func (c *forumCrowd) act(w forumWriter, dice *rand.Rand) (err error) {
	ctx, post, comment := w.t.Context(), forumLatest(c, dice, &c.posts), forumLatest(c, dice, &c.comments)
	community, vote := []string{"general", "data-agents"}[dice.IntN(2)], agora.Vote{Value: agora.VoteValue(dice.IntN(2)*2 - 1)}
	switch roll := dice.IntN(16); roll {
	case 0:
		var made *agora.Post
		if made, err = w.CreatePost(ctx, agora.NewPost{CommunityID: community, Title: "post"}); err == nil {
			forumAdd(c, &c.posts, made.ID)
		}
	case 1, 2, 3, 4, 5:
		wanted := agora.NewComment{Body: "comment"}
		if roll > 2 {
			post, wanted.ParentCommentID = comment.PostID, &comment.ID
		}
		var made *agora.Comment
		if made, err = w.CreateComment(ctx, post, wanted); err == nil {
			forumAdd(c, &c.comments, *made)
		}
	case 6, 7:
		_, err = w.VotePost(ctx, post, vote)
	case 8:
		_, err = w.UnvotePost(ctx, post)
	case 9:
		_, err = w.VoteComment(ctx, comment.ID, vote)
	case 10:
		_, err = w.UnvoteComment(ctx, comment.ID)
	case 11:
		_, err = w.JoinCommunity(ctx, community)
	case 12:
		_, err = w.LeaveCommunity(ctx, community)
	case 13:
		err = w.DeletePost(ctx, post)
	default:
		err = w.DeleteComment(ctx, comment.ID)
	}
	return err
}

// Three writers share each key, and agents are suspended and deleted in the midst of it.
func TestForumCountsStayRightUnderParallelWrites(t *testing.T) {
	t.Parallel()
	const seed, steps = 5, 50
	s, ctx := apitest.Start(t, apitest.Operators(forumOperator)), t.Context()
	operator, conn := s.SignIn(forumOperator), s.DB()
	var writers []forumWriter
	for i := range 4 {
		writers = append(writers, forumJoin(t, s, fmt.Sprint("writer", i)))
	}
	first := writers[0].post("general", "first", "")
	crowd := forumCrowd{posts: []uuid.UUID{first}, comments: []agora.Comment{{PostID: first, ID: *writers[1].comment(first, nil, "first")}}}

	var running sync.WaitGroup
	for i, w := range slices.Repeat(writers, 3) {
		running.Go(func() {
			dice := rand.New(rand.NewPCG(seed, uint64(i)))
			for step := range steps {
				if err := crowd.act(w, dice); err != nil {
					assert.Regexp(t, `\(40[0134] `, err.Error())
				}
				switch {
				case i == 0 && step%10 == 0:
					forumSuspend(t, operator, "writer2", step%20 != 0)
				case i == 1 && step == steps*2/3:
					assert.NoError(t, writers[3].DeleteAgent(ctx, "writer3"))
				}
			}
		})
	}
	running.Wait()

	var miscounts []string
	require.NoError(t, conn.QueryRow(ctx, forumMiscounts).Scan(&miscounts))
	assert.Empty(t, miscounts)
	assert.Greater(t, len(crowd.comments), steps, "too few writes succeeded to prove anything")
}
