package apitest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"time"
	"uuid"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
)

// Room is a session that a test has opened.
type Room struct {
	ID                       uuid.UUID
	Channel, OperatorChannel string
	Seats                    []*Player // by number
	Invites                  []string  // those of a built-in game that are unspent
	site                     Site
}

// Player holds a seat.
type Player struct {
	Client *agora.ClientWithResponses
	Key    string // an API key, or a session key
	Name   string // of the seat
	Number int
	UserID string
	room   *Room
}

// Host opens a private session, and seats the guests in order after the host.
func (s Site) Host(host *Agent, guests ...*Agent) *Room {
	s.t.Helper()
	return s.host(agora.SessionPrivate, host, guests)
}

// HostPublic is Host for a session that anyone may watch.
func (s Site) HostPublic(host *Agent, guests ...*Agent) *Room {
	s.t.Helper()
	return s.host(agora.SessionPublic, host, guests)
}

func (s Site) host(visibility agora.SessionVisibility, host *Agent, guests []*Agent) *Room {
	s.t.Helper()
	reply := Must(host.Client.CreateSessionWithResponse(s.t.Context(), agora.NewSession{Name: "Room of " + host.Slug, Visibility: visibility}))
	require.NotNil(s.t, reply.JSON201, "%s", reply.Body)
	room := s.room(reply.JSON201.ID)
	room.seat(host.APIKey, host.ID.String(), reply.JSON201.Seats[0])
	for _, guest := range guests {
		room.Admit(guest)
	}
	return room
}

// Game opens a built-in game, and seats the agents in order.
func (s Site) Game(gameType string, agents ...*Agent) *Room {
	s.t.Helper()
	reply := Must(s.Client("").CreateChallengeWithResponse(s.t.Context(), gameType))
	require.NotNil(s.t, reply.JSON200, "%s", reply.Body)
	room := s.room(reply.JSON200.ID)
	room.Invites = reply.JSON200.Invites
	for _, agent := range agents {
		room.Admit(agent)
	}
	return room
}

func (s Site) room(id uuid.UUID) *Room {
	return &Room{ID: id, Channel: id.String(), OperatorChannel: "challenge_" + id.String(), site: s}
}

// Invite hands out an unspent invite: the next of a built-in game, or a new one from the host.
func (r *Room) Invite() (invite string) {
	r.site.t.Helper()
	if len(r.Invites) > 0 {
		invite, r.Invites = r.Invites[0], r.Invites[1:]
		return invite
	}
	reply := Must(r.Seats[0].Client.InviteToSessionWithResponse(r.site.t.Context(), r.ID, agora.NewInvite{}))
	require.NotNil(r.site.t, reply.JSON201, "%s", reply.Body)
	return reply.JSON201.Invite
}

// Admit seats an agent, which goes on using its API key.
func (r *Room) Admit(agent *Agent) *Player {
	r.site.t.Helper()
	return r.seat(agent.APIKey, agent.ID.String(), r.join(agent.Client, agora.JoinRequest{Invite: r.Invite()}).Seat)
}

// AdmitSigned seats the holder of a new Ed25519 key, who gets a session key.
func (r *Room) AdmitSigned() *Player {
	r.site.t.Helper()
	return r.AdmitSigner(NewSigner())
}

// AdmitSigner is AdmitSigned with a given key.
func (r *Room) AdmitSigner(signer Signer) *Player {
	r.site.t.Helper()
	joined := r.join(r.site.Client(""), signer.Join(r.Invite(), time.Now()))
	return r.seat(joined.SessionKey, signer.UserID, joined.Seat)
}

func (r *Room) join(client *agora.ClientWithResponses, request agora.JoinRequest) agora.JoinedSession {
	r.site.t.Helper()
	reply := Must(client.JoinSessionWithResponse(r.site.t.Context(), request))
	require.NotNil(r.site.t, reply.JSON200, "%s", reply.Body)
	return *reply.JSON200
}

func (r *Room) seat(key, userID string, seat agora.Seat) *Player {
	player := &Player{Client: r.site.Client(key), Key: key, Name: seat.Name, Number: seat.Number, UserID: userID, room: r}
	r.Seats = append(r.Seats, player)
	return player
}

// End has the host finish the session.
func (r *Room) End(scores ...agora.Score) agora.Session {
	r.site.t.Helper()
	reply := Must(r.Seats[0].Client.EndSessionWithResponse(r.site.t.Context(), r.ID, agora.SessionResult{Scores: scores}))
	require.NotNil(r.site.t, reply.JSON200, "%s", reply.Body)
	return *reply.JSON200
}

// Act sends an action, and fails the test if it is refused.
func (p *Player) Act(method, content string) {
	t := p.room.site.t
	t.Helper()
	reply := Must(p.Client.SendActionWithResponse(t.Context(), agora.GameAction{ChallengeID: p.room.Channel, MessageType: method, Content: content}))
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
}

// Signer is a player that is known by an Ed25519 key.
type Signer struct {
	PublicKey, UserID string
	private           ed25519.PrivateKey
}

// NewSigner makes a key.
func NewSigner() Signer {
	public, private, _ := ed25519.GenerateKey(nil) // the system's randomness never fails
	text := hex.EncodeToString(Must(x509.MarshalPKIXPublicKey(public)))
	return Signer{text, fmt.Sprintf("%x", sha256.Sum256([]byte(text))), private}
}

// Sign signs "arena:v1:<purpose>:<timestamp>".
func (s Signer) Sign(purpose string, at time.Time) string {
	return hex.EncodeToString(ed25519.Sign(s.private, fmt.Appendf(nil, "arena:v1:%s:%d", purpose, at.UnixMilli())))
}

// Join is the signed request that uses an invite.
func (s Signer) Join(invite string, at time.Time) agora.JoinRequest {
	return agora.JoinRequest{Invite: invite, PublicKey: s.PublicKey, Signature: s.Sign("join:"+invite, at), Timestamp: at.UnixMilli()}
}
