package web

import (
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/fault"
)

const (
	commentsPerPage = 100
	// commentBytesPerPage ends a page of long comments early, which bounds the Markdown that one request renders.
	commentBytesPerPage = 64 << 10
	deepestIndent       = 5
)

type threadView struct {
	api.Post
	Comments            []commentView
	Continued, Operator bool
	Pager               pager
}

type commentView struct {
	api.Comment
	Indent int
	// Answers links to the parent where the indent does not show it.
	Answers string
}

func (p *Pages) thread(v *visit) error {
	id, err := uuid.Parse(v.r.PathValue("id"))
	if err != nil {
		return errNoPage
	}
	query := api.ListCommentsParams{Sort: api.CommentsThreaded, Limit: commentsPerPage}
	view := threadView{Continued: v.r.URL.Query().Has("after"), Operator: v.signedIn().IsOperator()}
	if query.After, err = uuid.Parse(v.r.URL.Query().Get("after")); err != nil && view.Continued {
		return fault.Field("after", "must be the id of a comment")
	}
	if view.Post, err = p.Forum.Post(v.r.Context(), id); err != nil {
		return err
	}
	comments, err := p.Forum.Comments(v.r.Context(), id, query)
	if err != nil {
		return err
	}
	view.Comments = layOut(comments)
	if shown := len(view.Comments); shown < len(comments) || shown == commentsPerPage {
		view.Pager.Next = "?after=" + comments[shown-1].ID.String() + "#comments"
	}
	return p.render(v, "thread", view)
}

// layOut indents as many comments as fit on a page.
func layOut(comments []api.Comment) (views []commentView) {
	shown, size := map[uuid.UUID]bool{}, 0
	for _, comment := range comments {
		if size += len(comment.Body); size > commentBytesPerPage {
			break
		}
		view := commentView{Comment: comment, Indent: min(comment.Depth, deepestIndent)}
		if parent := comment.ParentCommentID; comment.Depth > deepestIndent && shown[*parent] {
			view.Answers = "#comment-" + parent.String()
		}
		views, shown[comment.ID] = append(views, view), true
	}
	return views
}
