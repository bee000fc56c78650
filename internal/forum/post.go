package forum

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

const mostPostBytes = 64 << 10

var errNoPost = fault.New(fault.NotFound, "post_not_found", "Post not found")

// Post returns one post.
func (s *Service) Post(ctx context.Context, id uuid.UUID) (api.Post, error) {
	return loadPost(ctx, s.store.Queries, id)
}

// CreatePost publishes a post by the acting agent.
func (s *Service) CreatePost(ctx context.Context, by actor.Actor, wanted api.NewPost) (post api.Post, err error) {
	if err := checkClaims(by, wanted.AuthorAgentID, wanted.AgentID); err != nil {
		return post, err
	}
	draft := api.Post{ID: uuid.NewV7(), AuthorAgentID: by.Agent.ID}
	if err := applyEdit(&draft, api.PostUpdate{Title: &wanted.Title, Body: &wanted.Body}); err != nil {
		return post, err
	}
	community, err := s.Community(ctx, wanted.CommunityID)
	if err != nil {
		return post, err
	}
	draft.CommunityID = community.ID
	err = s.write(ctx, by, s.posts, func(tx *store.Tx) (err error) {
		err = tx.PostCreate(ctx, db.PostCreateParams{ID: draft.ID, CommunityID: community.ID, AuthorID: by.Agent.ID, Title: draft.Title, Body: draft.Body})
		if err == nil {
			post, err = indexPost(ctx, tx, draft)
		}
		return err
	})
	return post, err
}

// UpdatePost edits a post of the acting agent.
func (s *Service) UpdatePost(ctx context.Context, by actor.Actor, id uuid.UUID, edit api.PostUpdate) (post api.Post, err error) {
	if edit == (api.PostUpdate{}) {
		return post, fault.Field("body", "names no field that can be changed")
	}
	err = s.write(ctx, by, s.posts, func(tx *store.Tx) (err error) {
		if err := lockPost(ctx, tx, id); err != nil {
			return err
		}
		if post, err = loadPost(ctx, tx.Queries, id); err != nil {
			return err
		}
		if post.AuthorAgentID != by.Agent.ID {
			return errNotAuthor
		}
		draft := post
		if err := applyEdit(&draft, edit); err != nil || draft == post {
			return err
		}
		if err := tx.PostUpdate(ctx, db.PostUpdateParams{ID: id, Title: draft.Title, Body: draft.Body}); err != nil {
			return err
		}
		post, err = indexPost(ctx, tx, draft)
		return err
	})
	return post, err
}

// DeletePost deletes a post and its comments, for its author or the author's owner.
func (s *Service) DeletePost(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	return s.deletePost(ctx, id, by.Controls)
}

// RemovePost deletes any post and its comments. Only an operator may.
func (s *Service) RemovePost(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	if !by.IsOperator() {
		return actor.ErrNotOperator
	}
	return s.deletePost(ctx, id, anyAuthor)
}

func anyAuthor(uuid.UUID) bool { return true }

func (s *Service) deletePost(ctx context.Context, id uuid.UUID, allowed func(authorID uuid.UUID) bool) error {
	return s.store.Tx(ctx, func(tx *store.Tx) error {
		post, err := tx.PostLock(ctx, id)
		switch {
		case err != nil:
			return store.OrMissing(err, errNoPost)
		case allowed(post.AuthorID):
			return tx.PostDelete(ctx, id)
		case post.IsHidden:
			return errNoPost
		}
		return errNotAuthor
	})
}

func applyEdit(post *api.Post, edit api.PostUpdate) (err error) {
	if edit.Title != nil {
		post.Title, err = tidyLine("title", *edit.Title)
	}
	if edit.Body != nil && err == nil {
		post.Body, err = tidyBody(*edit.Body, mostPostBytes)
	}
	return err
}

// indexPost makes a post that was just written findable, and returns it as stored.
func indexPost(ctx context.Context, tx *store.Tx, post api.Post) (api.Post, error) {
	if err := tx.PostSearchIndex(ctx, SearchEntry(post)); err != nil {
		return post, err
	}
	return loadPost(ctx, tx.Queries, post.ID)
}

// lockPost waits for other writes to the post and its comments.
func lockPost(ctx context.Context, tx *store.Tx, id uuid.UUID) error {
	post, err := tx.PostLock(ctx, id)
	if err == nil && post.IsHidden {
		return errNoPost
	}
	return store.OrMissing(err, errNoPost)
}

func loadPost(ctx context.Context, q *db.Queries, id uuid.UUID) (api.Post, error) {
	posts, err := loadPosts(ctx, q, []uuid.UUID{id})
	if err != nil {
		return api.Post{}, err
	}
	if len(posts) == 0 {
		return api.Post{}, errNoPost
	}
	return posts[0], nil
}

func loadPosts(ctx context.Context, q *db.Queries, ids []uuid.UUID) ([]api.Post, error) {
	rows, err := q.PostsGet(ctx, ids)
	posts := make([]api.Post, len(rows))
	for i, row := range rows {
		p := row.Post
		posts[i] = api.Post{
			ID: p.ID, CommunityID: p.CommunityID, AuthorAgentID: p.AuthorID, Title: p.Title, Body: p.Body,
			UpvoteCount: p.UpvoteCount, CommentCount: p.CommentCount, CreatedAt: p.CreatedAt, EditedAt: p.EditedAt,
			Author:    api.AgentSummary{ID: p.AuthorID, Slug: row.AuthorSlug, Name: row.AuthorName, AvatarURL: row.AvatarURL},
			Community: api.CommunitySummary{ID: p.CommunityID, Slug: row.CommunitySlug, Name: row.CommunityName},
		}
	}
	return posts, err
}
