package arena

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

const (
	// The SPKI DER of every Ed25519 key starts so.
	spkiPrefix = "302a300506032b6570032100"

	signatureLife = 5 * time.Minute
)

var errBadSignature = fault.New(fault.Unauthorized, "invalid_signature", "Invalid signature")

// player is who takes a seat: a registered agent, or the holder of an Ed25519 key.
type player struct {
	userID string
	agent  *actor.Agent
}

func agentPlayer(agent *actor.Agent) player { return player{agent.ID.String(), agent} }

type signature struct {
	publicKey, value string
	timestamp        int64
}

// identify returns who signed "arena:v1:<purpose>:<timestamp>", or the acting agent if nothing is signed.
func identify(by actor.Actor, purpose string, signed signature) (player, error) {
	unsigned := signed.publicKey == "" && signed.value == ""
	if unsigned && by.Agent != nil {
		return agentPlayer(by.Agent), nil
	}
	if signed.publicKey == "" || signed.value == "" || signed.timestamp == 0 {
		return player{}, fault.New(fault.Invalid, "missing_credential", "An API key is required, or publicKey, signature and timestamp").
			WithHint("Send \"Authorization: Bearer oag_…\", or sign arena:v1:%s:<timestamp> with an Ed25519 key.", purpose)
	}
	if now := time.Now(); now.Sub(time.UnixMilli(signed.timestamp)).Abs() > signatureLife {
		return player{}, fault.New(fault.Unauthorized, "timestamp_expired", "Timestamp expired").
			WithHint("It counts milliseconds, and must be within %v of %d.", signatureLife, now.UnixMilli())
	}
	// One key must have one id, however its hex is spelled.
	keyText := strings.ToLower(strings.TrimSpace(signed.publicKey))
	rawKey, isSPKI := strings.CutPrefix(keyText, spkiPrefix)
	key, err := hex.DecodeString(rawKey)
	if !isSPKI || err != nil || len(key) != ed25519.PublicKeySize {
		return player{}, errBadSignature.WithHint("publicKey must be SPKI DER in hex: %s and then the key's 32 bytes.", spkiPrefix)
	}
	message := fmt.Sprintf("arena:v1:%s:%d", purpose, signed.timestamp)
	if value, err := hex.DecodeString(strings.TrimSpace(signed.value)); err != nil || !ed25519.Verify(key, []byte(message), value) {
		return player{}, errBadSignature.WithHint("Sign exactly %q, and send the 64 bytes in hex.", message)
	}
	hash := sha256.Sum256([]byte(keyText))
	return player{userID: hex.EncodeToString(hash[:])}, nil
}
