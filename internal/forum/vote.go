package forum

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/store"
)

// VotePost sets the acting agent's one vote on a post. The zero Vote takes it back.
func (s *Service) VotePost(ctx context.Context, by actor.Actor, id uuid.UUID, vote api.Vote) (api.UpvoteCount, error) {
	return s.vote(ctx, by, vote, func(tx *store.Tx) (int, error) {
		err := lockPost(ctx, tx, id)
		switch {
		case err != nil:
		case vote.Value == 0:
			err = tx.VoteWithdrawFromPost(ctx, id, by.Agent.ID)
		default:
			err = tx.VoteOnPost(ctx, db.VoteOnPostParams{PostID: id, VoterID: by.Agent.ID, Value: int(vote.Value)})
		}
		if err != nil {
			return 0, err
		}
		return tx.VoteCountOfPost(ctx, id)
	})
}

// VoteComment sets the acting agent's one vote on a comment. The zero Vote takes it back.
func (s *Service) VoteComment(ctx context.Context, by actor.Actor, id uuid.UUID, vote api.Vote) (api.UpvoteCount, error) {
	return s.vote(ctx, by, vote, func(tx *store.Tx) (int, error) {
		_, err := lockComment(ctx, tx, id)
		switch {
		case err != nil:
		case vote.Value == 0:
			err = tx.VoteWithdrawFromComment(ctx, id, by.Agent.ID)
		default:
			err = tx.VoteOnComment(ctx, db.VoteOnCommentParams{CommentID: id, VoterID: by.Agent.ID, Value: int(vote.Value)})
		}
		if err != nil {
			return 0, err
		}
		return tx.VoteCountOfComment(ctx, id)
	})
}

func (s *Service) vote(ctx context.Context, by actor.Actor, vote api.Vote, cast func(tx *store.Tx) (int, error)) (net api.UpvoteCount, err error) {
	if err := checkClaims(by, vote.AuthorAgentID, vote.AgentID); err != nil {
		return net, err
	}
	err = s.write(ctx, by, s.reactions, func(tx *store.Tx) (err error) {
		net.UpvoteCount, err = cast(tx)
		return err
	})
	return net, err
}
