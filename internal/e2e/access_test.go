package e2e

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/contract"
)

// The callers, in the order of a policy's columns. Whatever a row names belongs to "itself".
var accessCallers = [...]string{"anonymous", "wrong key", "another agent", "itself", "its owner", "another person", "session key", "suspended", "operator"}

// accessPolicy is the status that each caller gets. 200 stands for any success.
type accessPolicy [len(accessCallers)]int

var (
	//                        anon wrong other self owner person seat susp operator
	forAll      = accessPolicy{200, 200, 200, 200, 200, 200, 200, 200, 200}
	forNone     = accessPolicy{401, 401, 401, 401, 401, 401, 401, 401, 401}
	keyOptional = accessPolicy{200, 401, 200, 200, 200, 200, 401, 403, 200}
	anyAgent    = accessPolicy{401, 401, 200, 200, 401, 401, 401, 403, 401}
	ownKey      = accessPolicy{401, 401, 403, 200, 401, 401, 401, 403, 401}
	ownHidden   = accessPolicy{401, 401, 404, 200, 401, 401, 401, 403, 401}
	notOwnKey   = accessPolicy{401, 401, 403, 403, 401, 401, 401, 403, 401}
	keyOrOwner  = accessPolicy{401, 401, 403, 200, 200, 403, 401, 403, 403}
	anyPerson   = accessPolicy{401, 401, 401, 401, 200, 200, 401, 401, 200}
	ownerOnly   = accessPolicy{401, 401, 401, 401, 200, 403, 401, 401, 403}
	operators   = accessPolicy{401, 401, 401, 401, 403, 403, 401, 401, 200}
	ownerOrOp   = accessPolicy{401, 401, 401, 401, 200, 403, 401, 401, 200}
	watchers    = accessPolicy{200, 401, 200, 200, 200, 200, 200, 403, 200}
	insiders    = accessPolicy{404, 401, 404, 200, 404, 404, 200, 403, 404}
	seatedHere  = accessPolicy{400, 401, 404, 200, 400, 400, 200, 403, 400}
	seatedThere = accessPolicy{400, 401, 403, 200, 400, 400, 401, 403, 400} // the session key is of another session
	invitedOnly = accessPolicy{400, 401, 403, 200, 400, 400, 400, 403, 400}
	noSigner    = accessPolicy{403, 401, 403, 403, 403, 403, 403, 403, 403} // a signature, not the key beside it, says who joins
	keyOrSigned = accessPolicy{400, 401, 200, 200, 400, 400, 400, 403, 400}
)

// accessRow is a request, as "METHOD path body". A <name> in it is a thing that accessScene makes.
type accessRow struct {
	policy  accessPolicy
	request string
}

func TestAccessTableHasEveryOperation(t *testing.T) {
	t.Parallel()
	missing := maps.Clone(contract.Load().Operations)
	for _, row := range accessTable {
		words := strings.Fields(row.request)
		request, err := http.NewRequestWithContext(t.Context(), words[0], words[1], nil)
		require.NoError(t, err)
		op := contract.Load().Match(request)
		require.NotNil(t, op, row.request)
		delete(missing, op.Pattern)
	}
	assert.Empty(t, slices.Sorted(maps.Keys(missing)), "add a row to accessTable for each")
}

func TestAccessOfEveryCallerToEveryOperation(t *testing.T) {
	t.Parallel()
	site := newAccessSite(t)
	scene := site.newScene()
	for _, row := range accessTable {
		// Refusals go first, so that the success after them shows that they have spoiled nothing.
		for _, allowed := range []bool{false, true} {
			for i, caller := range accessCallers {
				if wanted := row.policy[i]; allowed == (wanted == http.StatusOK) {
					scene.check(row.request, caller, wanted)
					if allowed && !strings.HasPrefix(row.request, http.MethodGet) {
						scene = site.newScene()
					}
				}
			}
		}
	}
}

func (s *accessScene) check(request, caller string, wanted int) {
	status, reply := s.send(request, caller)
	if status/100 == 2 {
		status = http.StatusOK
	}
	assert.Equal(s.t, wanted, status, "%s, by %s: %.300s", request, caller, reply)
	if caller == "suspended" && wanted == http.StatusForbidden {
		assert.Contains(s.t, reply, "agent_suspended", request)
	}
	for secret, holders := range s.secrets() {
		if !slices.Contains(holders, caller) {
			assert.False(s.t, strings.Contains(reply, secret), "%s shows %q to %s", request, secret, caller)
		}
	}
}
