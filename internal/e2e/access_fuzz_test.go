package e2e

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/http/httpguts"

	"github.com/agora/agora/internal/apitest"
)

// Whatever surrounds or replaces a part of a key, only the key itself gets in, and all else is a 401.
func FuzzAPIKey(f *testing.F) {
	f.Add("Bearer ", uint8(0), uint8(0), "")
	f.Add("bEARER  ", uint8(255), uint8(0), "\t")
	f.Add("Bearer ", uint8(0), uint8(3), "OAG")
	f.Add("Bearer ", uint8(255), uint8(0), "_zoo")
	f.Add("Bearer ", uint8(4), uint8(255), "\xff%00' OR ''='")
	f.Add("Bearer s_", uint8(0), uint8(4), "")
	f.Add("Basic ", uint8(0), uint8(0), "")
	f.Add("", uint8(0), uint8(0), "")
	s := apitest.Start(f)
	key := s.Register("ann").APIKey
	f.Fuzz(func(t *testing.T, scheme string, at, length uint8, insert string) {
		from, to := min(int(at), len(key)), min(int(at)+int(length), len(key))
		header := scheme + key[:from] + insert + key[to:]
		if !httpguts.ValidHeaderFieldValue(header) || len(header) > 32<<10 {
			return
		}
		want := http.StatusUnauthorized
		before, token, _ := strings.Cut(strings.Trim(header, " \t"), " ")
		if strings.EqualFold(before, "Bearer") && strings.TrimSpace(token) == key {
			want = http.StatusOK
		}
		request := apitest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/whoami", nil))
		request.Header.Set("Authorization", header)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
		require.NoError(t, response.Body.Close())
		require.Equal(t, want, response.StatusCode, "%q", header)
	})
}
