package fault

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrUnavailable is the answer while the database cannot be reached.
var ErrUnavailable = New(Unavailable, "unavailable", "The database is unavailable").WithRetry(time.Second)

// ErrShuttingDown is the answer of a replica that takes no more work.
var ErrShuttingDown = New(Unavailable, "shutting_down", "This server is shutting down").WithRetry(time.Second)

var (
	errInternal = New(Internal, "internal", "Internal error").WithHint("The server's log has the cause, under the request id.")
	errVanished = New(NotFound, "not_found", "Something that this request refers to has just been deleted")
)

// From gives any error a code, and hides the words of those that had none.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	if databaseIsAway(err) {
		return ErrUnavailable.WithCause(err)
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == foreignKeyViolation {
		return errVanished.WithCause(err)
	}
	return errInternal.WithCause(err)
}

// SQLSTATE codes and classes.
const (
	foreignKeyViolation   = "23503"
	readOnlyTransaction   = "25006"
	idleTransactionEnded  = "25P03"
	connectionException   = "08"
	insufficientResources = "53"
	operatorIntervention  = "57"
)

// Services give their other network failures a code, so an uncoded one is the database's.
func databaseIsAway(err error) bool {
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code == readOnlyTransaction || refusal.Code == idleTransactionEnded || strings.HasPrefix(refusal.Code, connectionException) ||
			strings.HasPrefix(refusal.Code, insufficientResources) || strings.HasPrefix(refusal.Code, operatorIntervention)
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.Canceled)
}
