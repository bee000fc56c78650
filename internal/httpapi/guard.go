package httpapi

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/body"
	"github.com/agora/agora/internal/contract"
)

var (
	anyOrigin = []string{"*"}
	noStore   = []string{"no-store"}
)

// guard lets a request through only if it has the credential and the shape that the contract asks for.
func (rt *Router) guard(op *contract.Operation, next Endpoint) Endpoint {
	rule, public, open := admissionOf(op), isPublicRead(op), len(*op.Security) == 0
	guarded := func(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
		if public {
			w.Header()["Access-Control-Allow-Origin"] = anyOrigin
		}
		if !public || !open {
			w.Header()["Cache-Control"] = noStore
		}
		by, err := rt.admit(&rule, r, by)
		switch {
		case err != nil:
		case !op.Opaque:
			err = validate(op, r)
		case !isText(r.URL.Path):
			err = errNoRoute
		}
		if err != nil {
			return err
		}
		return next(w, r, by)
	}
	if op.Opaque && slices.Contains(op.Tags, "Relay") {
		return guarded // the relay counts its larger bodies itself
	}
	return meter(guarded)
}

// isText reports whether PostgreSQL could hold the string.
func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func validate(op *contract.Operation, r *http.Request) error {
	if err := op.CheckParameters(r).Fault(); err != nil || op.RequestBody == nil {
		return err
	}
	raw, err := body.Bytes(r, contract.MaxJSONBody)
	if err != nil {
		return err
	}
	value, violations := op.CheckBody(raw)
	r.Body = http.NoBody
	if value != nil {
		r.Body = validatedBody{io.NopCloser(bytes.NewReader(raw)), value}
	}
	return violations.Fault()
}

// validatedBody hands the generated code the very value that was checked, so it is decoded once.
type validatedBody struct {
	io.ReadCloser
	value any
}

func (b validatedBody) ValidatedValue() any { return b.value }
