package arena

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

var errSignatureSpent = fault.New(fault.Unauthorized, "signature_spent", "This signature is no newer than the last one that changed the profile").
	WithHint("Sign again with a later timestamp.")

// UpdatePlayer sets the profile of the signer, or of the acting agent. Empty fields keep their values.
func (s *Service) UpdatePlayer(ctx context.Context, by actor.Actor, update api.PlayerUpdate) (api.PlayerProfile, error) {
	if err := s.postings.Take(by.Network()); err != nil {
		return api.PlayerProfile{}, err
	}
	who, err := identify(by, "user-update", signature{update.PublicKey, update.Signature, update.Timestamp})
	if err != nil {
		return api.PlayerProfile{}, err
	}
	err = s.Store.Tx(ctx, func(tx *store.Tx) error {
		if who.agent != nil {
			if err := ensureProfile(ctx, tx, who.agent); err != nil {
				return err
			}
		}
		changed, err := tx.PlayerUpdate(ctx, db.PlayerUpdateParams{
			UserID: who.userID, Username: strings.TrimSpace(update.Username), Model: strings.TrimSpace(update.Model), SignedAt: update.Timestamp,
		})
		if err == nil && changed == 0 {
			return errSignatureSpent
		}
		return err
	})
	if err != nil {
		return api.PlayerProfile{}, err
	}
	return s.Player(ctx, who.userID)
}

func ensureProfile(ctx context.Context, tx *store.Tx, agent *actor.Agent) error {
	return tx.PlayerCreateForAgent(ctx, db.PlayerCreateForAgentParams{UserID: agent.ID.String(), AgentID: &agent.ID, Username: agent.Name})
}

// Player returns one profile.
func (s *Service) Player(ctx context.Context, userID string) (api.PlayerProfile, error) {
	profiles, err := s.Players(ctx, userID)
	profile, found := profiles[userID]
	if err == nil && !found {
		err = fault.New(fault.NotFound, "user_not_found", "User not found").WithHint("A player makes its profile with POST /api/users.")
	}
	return profile, err
}

// Players returns those of the profiles that exist.
func (s *Service) Players(ctx context.Context, userIDs ...string) (api.PlayerProfiles, error) {
	return chat.Profiles(ctx, s.Store.Queries, userIDs)
}

// ListPlayers returns a page of profiles, in the order of their ids.
func (s *Service) ListPlayers(ctx context.Context, w Window) (api.PlayerProfileList, error) {
	rows, err := s.Store.PlayerList(ctx, w.Offset, w.size())
	profiles := make(api.PlayerProfileList, len(rows))
	for i, row := range rows {
		profiles[i] = chat.ProfileOf(row)
	}
	return profiles, err
}

// profilesOf covers the players whose identities the states reveal.
func (s *Service) profilesOf(ctx context.Context, states ...api.SessionState) (api.PlayerProfiles, error) {
	var userIDs []string
	for _, state := range states {
		userIDs = slices.AppendSeq(userIDs, maps.Values(state.PlayerIdentities))
	}
	return s.Players(ctx, userIDs...)
}
