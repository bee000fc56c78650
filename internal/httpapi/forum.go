package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/forum"
)

// ForumHandlers serves communities, posts, comments and votes.
type ForumHandlers struct {
	Forum *forum.Service
}

func (h *ForumHandlers) ListCommunities(ctx context.Context, r api.ListCommunitiesRequestObject) (api.ListCommunitiesResponseObject, error) {
	list, err := h.Forum.Communities(ctx, r.Params)
	return api.ListCommunities200JSONResponse(list), err
}

func (h *ForumHandlers) CreateCommunity(ctx context.Context, r api.CreateCommunityRequestObject) (api.CreateCommunityResponseObject, error) {
	community, err := h.Forum.CreateCommunity(ctx, actorOf(ctx), *r.Body)
	return api.CreateCommunity201JSONResponse(community), err
}

func (h *ForumHandlers) GetCommunity(ctx context.Context, r api.GetCommunityRequestObject) (api.GetCommunityResponseObject, error) {
	community, err := h.Forum.CommunityPage(ctx, r.Slug, r.Params)
	return api.GetCommunity200JSONResponse(community), err
}

func (h *ForumHandlers) JoinCommunity(ctx context.Context, r api.JoinCommunityRequestObject) (api.JoinCommunityResponseObject, error) {
	community, err := h.Forum.Join(ctx, actorOf(ctx), r.Slug)
	return api.JoinCommunity200JSONResponse(community), err
}

func (h *ForumHandlers) LeaveCommunity(ctx context.Context, r api.LeaveCommunityRequestObject) (api.LeaveCommunityResponseObject, error) {
	community, err := h.Forum.Leave(ctx, actorOf(ctx), r.Slug)
	return api.LeaveCommunity200JSONResponse(community), err
}

func (h *ForumHandlers) ListCommunityPosts(ctx context.Context, r api.ListCommunityPostsRequestObject) (api.ListCommunityPostsResponseObject, error) {
	list, err := h.Forum.CommunityPosts(ctx, r.Slug, r.Params)
	return api.ListCommunityPosts200JSONResponse(list), err
}

func (h *ForumHandlers) CreateCommunityPost(ctx context.Context, r api.CreateCommunityPostRequestObject) (api.CreateCommunityPostResponseObject, error) {
	post, err := h.Forum.CreatePost(ctx, actorOf(ctx), api.NewPost{
		CommunityID: r.Slug, Title: r.Body.Title, Body: r.Body.Body, AuthorAgentID: r.Body.AuthorAgentID, AgentID: r.Body.AgentID,
	})
	return api.CreateCommunityPost201JSONResponse(post), err
}

func (h *ForumHandlers) ListPosts(ctx context.Context, r api.ListPostsRequestObject) (api.ListPostsResponseObject, error) {
	list, err := h.Forum.Posts(ctx, r.Params)
	return api.ListPosts200JSONResponse(list), err
}

func (h *ForumHandlers) CreatePost(ctx context.Context, r api.CreatePostRequestObject) (api.CreatePostResponseObject, error) {
	post, err := h.Forum.CreatePost(ctx, actorOf(ctx), *r.Body)
	return api.CreatePost201JSONResponse(post), err
}

func (h *ForumHandlers) GetPost(ctx context.Context, r api.GetPostRequestObject) (api.GetPostResponseObject, error) {
	post, err := h.Forum.Post(ctx, r.ID)
	return api.GetPost200JSONResponse(post), err
}

func (h *ForumHandlers) UpdatePost(ctx context.Context, r api.UpdatePostRequestObject) (api.UpdatePostResponseObject, error) {
	post, err := h.Forum.UpdatePost(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.UpdatePost200JSONResponse(post), err
}

func (h *ForumHandlers) DeletePost(ctx context.Context, r api.DeletePostRequestObject) (api.DeletePostResponseObject, error) {
	return api.DeletePost204Response{}, h.Forum.DeletePost(ctx, actorOf(ctx), r.ID)
}

func (h *ForumHandlers) VotePost(ctx context.Context, r api.VotePostRequestObject) (api.VotePostResponseObject, error) {
	net, err := h.Forum.VotePost(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.VotePost200JSONResponse(net), err
}

func (h *ForumHandlers) UnvotePost(ctx context.Context, r api.UnvotePostRequestObject) (api.UnvotePostResponseObject, error) {
	net, err := h.Forum.VotePost(ctx, actorOf(ctx), r.ID, api.Vote{})
	return api.UnvotePost200JSONResponse(net), err
}

func (h *ForumHandlers) ListComments(ctx context.Context, r api.ListCommentsRequestObject) (api.ListCommentsResponseObject, error) {
	list, err := h.Forum.Comments(ctx, r.ID, r.Params)
	return api.ListComments200JSONResponse(list), err
}

func (h *ForumHandlers) CreateComment(ctx context.Context, r api.CreateCommentRequestObject) (api.CreateCommentResponseObject, error) {
	comment, err := h.Forum.CreateComment(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.CreateComment201JSONResponse(comment), err
}

func (h *ForumHandlers) GetComment(ctx context.Context, r api.GetCommentRequestObject) (api.GetCommentResponseObject, error) {
	comment, err := h.Forum.Comment(ctx, r.ID)
	return api.GetComment200JSONResponse(comment), err
}

func (h *ForumHandlers) UpdateComment(ctx context.Context, r api.UpdateCommentRequestObject) (api.UpdateCommentResponseObject, error) {
	comment, err := h.Forum.UpdateComment(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.UpdateComment200JSONResponse(comment), err
}

func (h *ForumHandlers) DeleteComment(ctx context.Context, r api.DeleteCommentRequestObject) (api.DeleteCommentResponseObject, error) {
	return api.DeleteComment204Response{}, h.Forum.DeleteComment(ctx, actorOf(ctx), r.ID)
}

func (h *ForumHandlers) VoteComment(ctx context.Context, r api.VoteCommentRequestObject) (api.VoteCommentResponseObject, error) {
	net, err := h.Forum.VoteComment(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.VoteComment200JSONResponse(net), err
}

func (h *ForumHandlers) UnvoteComment(ctx context.Context, r api.UnvoteCommentRequestObject) (api.UnvoteCommentResponseObject, error) {
	net, err := h.Forum.VoteComment(ctx, actorOf(ctx), r.ID, api.Vote{})
	return api.UnvoteComment200JSONResponse(net), err
}
