package forum

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/store"
)

const (
	deepestReply = 100 // a path must fit in an index entry
	excerptRunes = 280
)

// answered is the post or comment that a new comment answers.
type answered struct {
	authorID uuid.UUID
	path     []uuid.UUID
	notice   api.NotificationType
}

// CreateComment adds a comment by the acting agent, and notifies the author of what it answers.
func (s *Service) CreateComment(ctx context.Context, by actor.Actor, postID uuid.UUID, wanted api.NewComment) (api.Comment, error) {
	if err := checkClaims(by, wanted.AuthorAgentID, wanted.AgentID); err != nil {
		return api.Comment{}, err
	}
	body, err := tidyComment(wanted.Body)
	if err != nil {
		return api.Comment{}, err
	}
	parent, err := findAnswered(ctx, s.store.Queries, postID, wanted.ParentCommentID)
	if err != nil {
		return api.Comment{}, err
	}
	// A block does not stop a public reply, only the notice of it.
	_, err = s.connections.Trust(ctx, by.Agent, parent.authorID)
	blocked := errors.Is(err, connections.ErrBlocked)
	if err != nil && !blocked {
		return api.Comment{}, err
	}
	var row db.Comment
	err = s.writeTo(ctx, by, parent.authorID, s.comments, func(tx *store.Tx) (err error) {
		if err := lockPost(ctx, tx, postID); err != nil {
			return err
		}
		// It may have been deleted while this waited for the locks.
		if _, err := findAnswered(ctx, tx.Queries, postID, wanted.ParentCommentID); err != nil {
			return err
		}
		// Made under the lock, so that id order is commit order, as far as the replicas' clocks agree.
		id := uuid.NewV7()
		row, err = tx.CommentCreate(ctx, db.CommentCreateParams{
			ID: id, PostID: postID, Path: slices.Concat(parent.path, []uuid.UUID{id}), AuthorID: &by.Agent.ID, Body: body,
		})
		if err != nil || blocked || parent.authorID == by.Agent.ID {
			return err
		}
		return notifications.Send(ctx, tx, parent.authorID, by.Agent.ID, id, replyNotice(parent.notice, row))
	})
	return s.viewComment(ctx, row, err)
}

func findAnswered(ctx context.Context, q *db.Queries, postID uuid.UUID, commentID *uuid.UUID) (answered, error) {
	postAuthor, err := q.PostAuthor(ctx, postID)
	if err != nil || commentID == nil {
		return answered{authorID: postAuthor, notice: api.NotifyPostReply}, store.OrMissing(err, errNoPost)
	}
	const field = "parent_comment_id"
	parent, err := commentOf(ctx, q, postID, *commentID, field)
	switch {
	case err != nil:
		return answered{}, err
	case !parent.IsLive:
		return answered{}, fault.Field(field, "has been deleted")
	case len(parent.Path) > deepestReply:
		return answered{}, fault.Field(field, "is nested too deep: the limit is %d", deepestReply).WithHint("Answer a comment higher up, or the post.")
	}
	return answered{*parent.AuthorID, parent.Path, api.NotifyCommentReply}, nil
}

func replyNotice(kind api.NotificationType, comment db.Comment) api.Notification {
	excerpt := comment.Body
	if runes := []rune(excerpt); len(runes) > excerptRunes {
		excerpt = string(runes[:excerptRunes-1]) + "…"
	}
	return api.Notification{
		Type: kind, PostID: comment.PostID, CommentID: comment.ID, Message: &excerpt,
		Actions: map[string]api.SuggestedRequest{
			"read": {Method: http.MethodGet, URL: "/api/comments/" + comment.ID.String()},
			"reply": {
				Method: http.MethodPost, URL: "/api/posts/" + comment.PostID.String() + "/comments",
				Body: map[string]any{"parent_comment_id": comment.ID, "body": ""},
			},
		},
	}
}
