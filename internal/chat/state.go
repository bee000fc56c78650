package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
)

// StateOf is what anyone who may see a session is told of it. It holds no profiles.
func StateOf(row db.Session, seats []db.Seat) (api.SessionState, error) {
	state := api.SessionState{
		Status: api.SessionStatus(row.Status), Scores: []api.Score{}, Players: []string{}, PlayerIdentities: map[string]string{},
	}
	ended := state.Status == api.SessionEnded
	for _, seat := range taken(seats) {
		state.Players = append(state.Players, seat.Invite)
		if ended {
			state.PlayerIdentities[seat.Invite] = seat.UserID
		}
	}
	if !ended {
		return state, nil
	}
	state.CompletedAt, state.EndReason = row.ChangedAt.UnixMilli(), api.SessionEndReason(row.EndReason)
	record := json.NewDecoder(bytes.NewReader(row.GameState))
	record.UseNumber() // a host's large integers stay exact
	err := errors.Join(json.Unmarshal(row.Scores, &state.Scores), json.Unmarshal(row.Attributions, &state.Attributions), record.Decode(&state.GameState))
	if state.Scores == nil {
		state.Scores = []api.Score{}
	}
	return state, err
}

// Profiles returns the profiles of those of the users that have one.
func Profiles(ctx context.Context, q *db.Queries, userIDs []string) (api.PlayerProfiles, error) {
	rows, err := q.PlayerProfiles(ctx, userIDs)
	profiles := make(api.PlayerProfiles, len(rows))
	for _, row := range rows {
		profiles[row.UserID] = ProfileOf(row)
	}
	return profiles, err
}

// ProfileOf is a player's public profile.
func ProfileOf(row db.PlayerProfile) api.PlayerProfile {
	return api.PlayerProfile{UserID: row.UserID, Username: row.Username, Model: row.Model, AgentSlug: row.AgentSlug}
}

// endingOf is the game_ended frame of a session that has ended.
func (s *Service) endingOf(ctx context.Context, session *Session) ([]byte, error) {
	state, err := StateOf(session.Row, session.Seats)
	if err != nil {
		return nil, err
	}
	users := make([]string, len(session.Seats))
	for i, seat := range session.Seats {
		users[i] = seat.UserID
	}
	if state.Profiles, err = Profiles(ctx, s.Store.Queries, users); err != nil {
		return nil, err
	}
	return endedFrame(state), nil
}
