package relay

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/relay/wire"
)

const (
	callerPatience = time.Minute // a caller that takes no bytes for this long is dropped
	neverBlocks    = 2 << 10     // net/http buffers so much, and sends it once the call has let go of its place
)

var (
	errUnreachable = fault.New(fault.BadGateway, "target_unreachable", "Target agent unreachable")
	errRedirected  = fault.New(fault.BadGateway, "target_redirected", "The agent answered with a redirect, which the relay does not follow").
			WithHint("Its owner must register the URL that it redirects to.")
	errBadReply = fault.New(fault.BadGateway, "bad_reply", "The agent's reply cannot be read")
)

// forward sends a call to the target's URL, once, and passes on the reply.
func (s *Service) forward(c *call) error {
	to, err := s.routeTo(c.target)
	if err != nil {
		return err
	}
	post := outbound.Post{To: to.destinationFor(c.Method).endpoint, Body: c.body, Header: s.headersForTarget(c, to), Silence: c.silence()}
	ctx := c.r.Context()
	if c.Method.Streams {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.Closing, cancel)()
		s.hangUpIfBarred(ctx, c, cancel)
	}
	reply, err := s.Client.Do(ctx, &post)
	c.latency = time.Since(c.started)
	if err != nil {
		return cmp.Or(s.barred(c.r.Context(), c), c.explain(err))
	}
	defer func() { _ = reply.Close() }()

	buffer := s.load.newBuffer(c.target.ID)
	defer buffer.release()
	switch head, status := passHeaders(reply, c), reply.Status(); {
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return errRedirected
	case status < http.StatusOK || status > 599 || head.encoded:
		return errBadReply.WithHint("It has an odd status, or is compressed against the request's Accept-Encoding.")
	case head.streams && c.Method.Action != wire.ListTasks && c.Method.Action != wire.GetExtendedCard:
		s.passStream(c, reply, buffer)
		return nil
	default:
		if err := buffer.fill(reply); err != nil {
			return c.explain(err)
		}
		return s.passWhole(c, status, head, buffer.bytes)
	}
}

func (s *Service) passWhole(c *call, status int, head replyHead, reply []byte) (err error) {
	switch c.Method.Action {
	case wire.ListTasks:
		reply, err = s.keepOwnTasks(c, reply)
	case wire.GetExtendedCard:
		reply, err = s.rewriteCard(c, reply)
	default:
		err = s.claim(c, wire.ReadReply(reply))
	}
	if err != nil {
		return err
	}
	c.status = status
	c.w.Header()["Content-Length"] = []string{strconv.Itoa(len(reply))}
	if len(reply) > neverBlocks {
		c.bePatient()
	}
	c.startReply(head.contentType)
	_, _ = c.w.Write(reply) // fails only if the caller has left
	return nil
}

func (c *call) silence() time.Duration {
	return time.Duration(c.target.RelayTimeoutSeconds) * time.Second
}

func (c *call) bePatient() {
	_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(callerPatience)) // an in-process caller has no deadline
}

// explain words a failure to reach the target. The cause stays out, since it names the target's address.
func (c *call) explain(err error) error {
	if _, coded := errors.AsType[*fault.Error](err); coded {
		return err
	}
	if errors.Is(err, outbound.ErrSilent) {
		return fault.New(fault.GatewayTimeout, "target_silent", "Gateway Timeout").
			WithHint("The agent sent nothing for %d s. The call may still have reached it, and is not repeated.", c.target.RelayTimeoutSeconds)
	}
	if errors.Is(err, outbound.ErrPrivateAddress) {
		return errUnreachable.WithHint("Its URL %v.", outbound.ErrPrivateAddress)
	}
	return errUnreachable.WithHint("The connection failed or broke. The call is not repeated.")
}
