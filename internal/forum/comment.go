package forum

import (
	"context"
	"errors"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

const mostCommentBytes = 16 << 10

var errNoComment = fault.New(fault.NotFound, "comment_not_found", "Comment not found")

// Comments returns a page of a post's comments. A parent comes before its replies.
func (s *Service) Comments(ctx context.Context, postID uuid.UUID, query api.ListCommentsParams) (api.Comments, error) {
	p, err := arrayPage(query.Page, query.Limit)
	if err != nil {
		return nil, err
	}
	if _, err := s.store.PostAuthor(ctx, postID); err != nil {
		return nil, store.OrMissing(err, errNoPost)
	}
	after := db.Comment{Path: []uuid.UUID{}}
	if query.After != uuid.Nil() {
		if after, err = commentOf(ctx, s.store.Queries, postID, query.After, "after"); err != nil {
			return nil, err
		}
	}
	var rows []db.Comment
	if query.Sort == api.CommentsThreaded {
		rows, err = s.store.CommentListThreaded(ctx, db.CommentListThreadedParams{PostID: postID, After: after.Path, Skip: p.Skip(), PageSize: p.Size})
	} else {
		rows, err = s.store.CommentListOldest(ctx, db.CommentListOldestParams{PostID: postID, After: after.ID, Skip: p.Skip(), PageSize: p.Size})
	}
	if err != nil {
		return nil, err
	}
	return s.viewComments(ctx, rows...)
}

// Comment returns one comment, or its placeholder.
func (s *Service) Comment(ctx context.Context, id uuid.UUID) (api.Comment, error) {
	row, err := s.store.CommentGet(ctx, id)
	if err == nil {
		_, err = s.store.PostAuthor(ctx, row.PostID)
	}
	if err == nil && !row.IsListed {
		err = errNoComment
	}
	return s.viewComment(ctx, row, store.OrMissing(err, errNoComment))
}

// UpdateComment edits a comment of the acting agent.
func (s *Service) UpdateComment(ctx context.Context, by actor.Actor, id uuid.UUID, edit api.CommentUpdate) (api.Comment, error) {
	body, err := tidyComment(edit.Body)
	if err != nil {
		return api.Comment{}, err
	}
	var row db.Comment
	err = s.write(ctx, by, s.comments, func(tx *store.Tx) (err error) {
		if row, err = lockComment(ctx, tx, id); err != nil {
			return err
		}
		if *row.AuthorID != by.Agent.ID {
			return errNotAuthor
		}
		row, err = tx.CommentUpdate(ctx, id, body)
		return err
	})
	return s.viewComment(ctx, row, err)
}

// DeleteComment deletes a comment of the acting agent. Its replies stay.
func (s *Service) DeleteComment(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	return s.deleteComment(ctx, id, by.Controls)
}

// RemoveComment deletes any comment. Only an operator may.
func (s *Service) RemoveComment(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	if !by.IsOperator() {
		return actor.ErrNotOperator
	}
	return s.deleteComment(ctx, id, anyAuthor)
}

func (s *Service) deleteComment(ctx context.Context, id uuid.UUID, allowed func(authorID uuid.UUID) bool) error {
	return s.store.Tx(ctx, func(tx *store.Tx) error {
		row, err := lockComment(ctx, tx, id)
		if err != nil {
			return err
		}
		if !allowed(*row.AuthorID) {
			return errNotAuthor
		}
		return tx.CommentDelete(ctx, id)
	})
}

// lockComment locks a live comment's post, and returns the comment as it is under that lock.
func lockComment(ctx context.Context, tx *store.Tx, id uuid.UUID) (db.Comment, error) {
	row, err := tx.CommentGet(ctx, id)
	if err == nil {
		err = lockPost(ctx, tx, row.PostID)
	}
	if err == nil {
		row, err = tx.CommentGet(ctx, id)
	}
	if errors.Is(err, errNoPost) || err == nil && !row.IsLive {
		return row, errNoComment
	}
	return row, store.OrMissing(err, errNoComment)
}

// commentOf returns the comment that a field of the request names, which must belong to the post.
func commentOf(ctx context.Context, q *db.Queries, postID, id uuid.UUID, field string) (db.Comment, error) {
	elsewhere := fault.Field(field, "is not a comment on this post")
	row, err := q.CommentGet(ctx, id)
	if err == nil && row.PostID != postID {
		return row, elsewhere
	}
	return row, store.OrMissing(err, elsewhere)
}

func tidyComment(text string) (string, error) {
	body, err := tidyBody(text, mostCommentBytes)
	if err == nil && body == "" {
		return "", fault.Field("body", "must not be blank")
	}
	return body, err
}

// viewComment is the view of row, unless getting it failed with err.
func (s *Service) viewComment(ctx context.Context, row db.Comment, err error) (api.Comment, error) {
	if err != nil {
		return api.Comment{}, err
	}
	comments, err := s.viewComments(ctx, row)
	return comments[0], err
}

func (s *Service) viewComments(ctx context.Context, rows ...db.Comment) (api.Comments, error) {
	var authorIDs []uuid.UUID
	for _, row := range rows {
		if row.IsLive {
			authorIDs = append(authorIDs, *row.AuthorID)
		}
	}
	authors, err := s.registry.Summaries(ctx, authorIDs)
	comments := make(api.Comments, len(rows))
	for i, row := range rows {
		c := api.Comment{ID: row.ID, PostID: row.PostID, Depth: len(row.Path) - 1, ReplyCount: row.ReplyCount, IsDeleted: true, CreatedAt: row.CreatedAt}
		if c.Depth > 0 {
			c.ParentCommentID = &row.Path[c.Depth-1]
		}
		if row.IsLive {
			if author, exists := authors[*row.AuthorID]; exists {
				c.IsDeleted, c.Author, c.AuthorAgentID = false, &author, row.AuthorID
				c.Body, c.UpvoteCount, c.EditedAt = row.Body, row.UpvoteCount, row.EditedAt
			}
		}
		comments[i] = c
	}
	return comments, err
}
