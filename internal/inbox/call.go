package inbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/log"
	"github.com/go-faster/jx"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/relay/wire"
)

const (
	maxCall        = 1 << 20
	keepAliveEvery = 5 * time.Second
	callerPatience = time.Minute
)

var (
	errCallTooLarge = fault.Field("body", "is larger than an inbox's limit of %d MiB", maxCall>>20).WithCode(fault.TooLarge, "body_too_large")
	errCallTooDeep  = fault.Field("body", "is nested deeper than an inbox's limit of %d levels", contract.MaxDepth)

	// The SDK logs little but callers that have left.
	quiet = slog.New(slog.DiscardHandler)
)

// Call is a call that the relay has checked and admitted.
type Call struct {
	CallerID uuid.UUID
	Target   *db.Agent
	Method   *wire.Method
	Body     []byte
	// ClaimContext records a context as the caller's unless it is another's, and reports whether it is the caller's.
	ClaimContext func(ctx context.Context, id string) (bool, error)
	// Barred says why the caller may no longer hear from the target.
	Barred func(ctx context.Context) error
}

// ServeCall answers a call as the target's own A2A server would. It returns an error only if it has written no reply.
// unanswered means that a blocking send ran out of time, and its caller got a task that is still open.
func (s *Service) ServeCall(w http.ResponseWriter, r *http.Request, call Call) (unanswered bool, err error) {
	if len(call.Body) > maxCall {
		return false, errCallTooLarge
	}
	if checkDepth(jx.DecodeBytes(call.Body), contract.MaxDepth) != nil {
		return false, errCallTooDeep
	}
	e, newHandler := &exchange{Service: s, Call: call}, a2asrv.NewJSONRPCHandler
	if call.Method.Legacy() {
		newHandler = a2av0.NewJSONRPCHandler
		if e.Body, err = e.fromV01(r.Context()); err != nil {
			return false, err
		}
	}
	out := &reply{ResponseWriter: w, exchange: e}
	ctx, end := context.WithCancel(log.AttachLogger(r.Context(), quiet))
	defer end()
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(e.Body))
	w.Header().Set("Content-Type", "application/json") // the SDK sets none on an error in 0.3
	w.Header().Set("X-LinkAgora-Delivery", "inbox")
	newHandler(e, a2asrv.WithTransportKeepAlive(keepAliveEvery)).ServeHTTP(out, r)
	switch failure := e.failure.Load(); {
	case out.started:
		return e.unanswered, nil
	case failure != nil:
		return false, failure
	}
	return false, ctx.Err()
}

// checkDepth keeps out a message that a worker's parser would choke on, and with it on the tasks beside it.
func checkDepth(d *jx.Decoder, levels int) error {
	inner := func(d *jx.Decoder) error { return checkDepth(d, levels-1) }
	switch next := d.Next(); {
	case levels < 0:
		return errCallTooDeep
	case next == jx.Array:
		return d.Arr(inner)
	case next == jx.Object:
		return d.ObjBytes(func(d *jx.Decoder, _ []byte) error { return inner(d) })
	}
	return d.Skip()
}

// exchange is the a2asrv.RequestHandler of one call. The SDK runs a stream on a goroutine of its own.
type exchange struct {
	*Service
	Call
	changes    waiter // of the call's task
	failure    atomic.Pointer[fault.Error]
	unanswered bool
	chosenID   string // the task's id for a caller in A2A 0.1
}

// explain passes on a refusal in A2A's own terms. Any other error is kept for an HTTP status,
// and only its safe words go to a stream that has already begun.
func (e *exchange) explain(err error) error {
	if _, isA2A := errors.AsType[*a2a.Error](err); isA2A || err == nil {
		return err
	}
	failure := fault.From(err)
	e.failure.Store(failure)
	return a2a.NewError(a2a.ErrInternalError, failure.Sentence())
}

// reply holds back the SDK's status, which is always 200, until there is something to send with it.
type reply struct {
	http.ResponseWriter
	exchange *exchange
	started  bool
}

func (r *reply) WriteHeader(int) {}

func (r *reply) Write(p []byte) (int, error) {
	if r.started = r.started || r.exchange.failure.Load() == nil; !r.started {
		return len(p), nil
	}
	_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(callerPatience)) // an in-process caller has no deadline
	sent := p
	if r.exchange.Method.Legacy() {
		sent = WithoutErrorData(p)
	}
	if r.exchange.chosenID != "" {
		sent = toV01(sent, r.exchange.chosenID)
	}
	if _, err := r.ResponseWriter.Write(sent); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (r *reply) Flush() {
	if r.started {
		_ = http.NewResponseController(r.ResponseWriter).Flush() // the next write fails too
	}
}
