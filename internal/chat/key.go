package chat

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/netip"
	"uuid"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

// KeyPrefix starts every session key.
const KeyPrefix = "s_"

var errUnknownKey = fault.New(fault.Unauthorized, "invalid_credential", "Unauthorized").
	WithHint("This session key is unknown. Repeat the signed POST /api/arena/join to get yours again.")

// SessionKey returns a seat's key, which is the same each time, and the hash by which its row is found.
func (s *Service) SessionKey(sessionID uuid.UUID, number int) (key, hash string) {
	key = fmt.Sprintf("%s%d.%x", KeyPrefix, number, s.Secret.Derive(fmt.Sprintf("arena:v1:session:%s:%d", sessionID, number)))
	return key, hashKey(key)
}

// Authenticate returns the actor behind a session key. A key that was seen lately costs no query.
func (s *Service) Authenticate(ctx context.Context, addr netip.Addr, key string) (by actor.Actor, err error) {
	by.Addr = addr
	keyHash, known := hashKey(key), false
	if by.Seat, known = s.seatKeys.Peek(keyHash); !known {
		err = s.guesses.Try(ctx, by.Network(), func() (err error) { by.Seat, err = s.seatKeys.Get(ctx, keyHash); return err })
	}
	return by, err
}

func (s *Service) loadSeat(ctx context.Context, hash string) (*actor.Seat, error) {
	row, err := s.Store.SeatGetByKey(ctx, hash)
	if err != nil {
		return nil, store.OrMissing(err, errUnknownKey)
	}
	return &actor.Seat{SessionID: row.SessionID, Number: row.Number}, nil
}

func hashKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}
