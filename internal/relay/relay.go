// Package relay is the trust gateway: it passes one agent's A2A call to another, and the reply back.
// A warm call waits on no query, but for the record of a task or context that is new.
package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/body"
	"github.com/agora/agora/internal/bounded"
	"github.com/agora/agora/internal/calls"
	"github.com/agora/agora/internal/cards"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/inbox"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/quota"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/relay/wire"
)

const (
	maxRequest = 16 << 20
	maxReply   = 32 << 20 // a whole reply, or one event of a stream

	statusCallerLeft = 499
)

// Deps is what the relay needs.
type Deps struct {
	Keys        *keys.Service
	Registry    *registry.Service
	Connections *connections.Service
	Quotas      *quota.Limiter
	Calls       *calls.Log
	Cards       *cards.Service
	Owners      *Owners
	Inbox       *inbox.Service
	Client      *outbound.Client
	// Closing ends the streams that are still open when the server must stop.
	Closing context.Context
}

// Service relays calls.
type Service struct {
	Deps
	routes bounded.Map[*route]
	load   load
}

// New returns the service.
func New(deps Deps) *Service {
	return &Service{
		Deps: deps, load: load{agents: map[uuid.UUID]usage{}},
		routes: bounded.New[*route](cachedRoutes, 0),
	}
}

// call is one call on its way through.
type call struct {
	wire.Request
	w       http.ResponseWriter
	r       *http.Request
	id      uuid.UUID
	idText  string
	caller  *actor.Agent
	keyID   uuid.UUID
	target  *db.Agent
	trust   api.TrustLevel
	body    []byte
	started time.Time
	latency time.Duration // until the target's reply began
	status  int           // for the log
}

// Serve relays the call in r, from the acting agent to the agent with the given id or slug.
// It returns an error only if it has written no reply.
func (s *Service) Serve(w http.ResponseWriter, r *http.Request, by actor.Actor, targetRef string) (err error) {
	ctx := r.Context()
	c := &call{w: w, r: r, caller: by.Agent, keyID: by.KeyID}
	if c.target, err = s.Registry.Lookup(ctx, targetRef); err != nil {
		return err
	}
	if c.trust, err = s.Connections.Trust(ctx, c.caller, c.target.ID); err != nil {
		return err
	}

	buffer := s.load.newBuffer(c.caller.ID)
	defer buffer.release()
	if err := body.Read(r, maxRequest, buffer.fill); err != nil {
		return err
	}
	c.body = bytes.TrimPrefix(buffer.bytes, wire.ByteOrderMark)
	if c.Request, err = wire.ReadRequest(c.body); err != nil {
		return err
	}
	if c.Method.Action == wire.GetExtendedCard {
		if err := cards.CheckTrust(c.trust); err != nil {
			return err
		}
	}

	if err := s.load.enter(c.target.ID); err != nil {
		return err
	}
	defer s.load.leave(c.target.ID)
	if err := s.admit(c); err != nil {
		return err
	}
	return s.deliver(c)
}

// admit counts the call against its trust level's limits.
func (s *Service) admit(c *call) error {
	balance, err := s.Quotas.Take(c.r.Context(), c.caller.ID, c.target.ID, c.trust)
	if err != nil {
		return err
	}
	c.id, c.started = uuid.NewV7(), time.Now()
	c.idText = c.id.String()
	values := []string{
		c.idText, string(c.trust), strconv.Itoa(balance.Limit), strconv.Itoa(balance.Remaining),
		strconv.FormatInt(balance.Resets.Unix()+1, 10),
	}
	header := c.w.Header()
	header[fault.RequestIDHeader] = values[0:1:1]
	for i, name := range admissionHeaders {
		header[name] = values[i : i+1 : i+1]
	}
	if balance.Admitted {
		return nil
	}
	window := "minute"
	if balance.Daily {
		window = "day"
	}
	refusal := fault.New(fault.Throttled, "rate_limited", "Too Many Requests").WithRetry(time.Until(balance.Resets))
	refusal.TrustLevel = c.trust
	refusal.Message = fmt.Sprintf("The %s trust level allows %d calls a %s to this agent.", c.trust, balance.Limit, window)
	if c.trust != api.TrustConnected {
		refusal.Hint += " A connection raises the limit: POST /api/connections."
	}
	return refusal
}

// deliver hands an admitted call to its target, and logs it.
func (s *Service) deliver(c *call) (err error) {
	if c.target.URL == nil {
		err = s.hold(c)
	} else if err = s.checkOwnership(c); err == nil {
		err = s.forward(c)
		s.record(c, err)
	} else if errors.Is(err, errTaskNotFound) {
		err = s.holdIfLeftOver(c)
	}
	if refusal, ok := errors.AsType[*rpcError](err); ok {
		c.refuse(refusal)
		return nil
	}
	return err
}

// statusOf is a failure's status in the log. A call that was barred on its way says nothing of its target.
func statusOf(failure *fault.Error) int {
	if failure.Status() < http.StatusInternalServerError {
		return statusCallerLeft
	}
	return failure.Status()
}

func (s *Service) record(c *call, err error) {
	switch {
	case err != nil && c.r.Context().Err() != nil:
		c.status = statusCallerLeft
	case err != nil && c.status == 0:
		c.status = statusOf(fault.From(err))
	}
	if c.latency == 0 {
		c.latency = time.Since(c.started)
	}
	s.Calls.Record(calls.Entry{
		ID: c.id, CallerID: c.caller.ID, TargetID: c.target.ID, Method: c.Method.Name, TrustLevel: c.trust,
		Status: c.status, LatencyMs: int(c.latency.Milliseconds()),
	})
}
