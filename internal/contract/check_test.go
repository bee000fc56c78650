package contract_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/contract"
)

const newAgent = `{"name":"Translator","slug":"translator","url":"https://translator.example.com/a2a","relay_timeout_seconds":30,
"description":"Translates between French and English.","capabilities":["streaming"],"skills":[{"name":"Translate","tags":["translation","french"]}]}`

var register = contract.Load().Operations["POST /api/agents"]

func places(found contract.Violations) (all []string) {
	for _, v := range found {
		all = append(all, v.Field()+" "+v.Rule)
	}
	return all
}

func TestCheckBodyNamesPlaceAndRule(t *testing.T) {
	for body, want := range map[string][]string{
		newAgent:                      nil,
		"\uFEFF" + newAgent:           nil,
		" ":                           {"body required"},
		"null":                        {"body nullable"},
		`{"name":`:                    {"body syntax"},
		`{} {}`:                       {"body syntax"},
		"\"\xff\"":                    {"body syntax"},
		`{"name":"","skills":[{}]}`:   {"name minLength", "skills.0.name required"},
		`{"Name":"a","slug":"b"}`:     {"Name properties"},
		`{"name":"a\u0000","slug":1}`: {"name text", "slug type"},
		`{"name":"a","slug":"b","skills":[{"name":"c"},{}]}`:       {"skills.1.name required"},
		`{"name":"a","slug":"b","relay_timeout_seconds":1.5}`:      {"relay_timeout_seconds type"},
		`{"name":"a","slug":"b","other":[{"deep":["","\u0000"]}]}`: {"other.0.deep.1 text"},
	} {
		_, found := register.CheckBody([]byte(body))
		assert.ElementsMatch(t, want, places(found), body)
	}
}

func TestALargeBadBodyCostsNoMoreThanAGoodOne(t *testing.T) {
	body := `{"name":"a","slug":"b","capabilities":[` + strings.Repeat("1,", 400_000) + `1]}`
	_, found := register.CheckBody([]byte(body))
	assert.Equal(t, []string{"capabilities maxItems"}, places(found))
}

func TestCheckParameters(t *testing.T) {
	for target, want := range map[string][]string{
		"/api/agents":                            nil,
		"/api/v1/agents?limit=&q=a":              nil,
		"/api/agents?limit=51&page=x":            {"limit maximum", "page type"},
		"/api/agents?q=a&q=b":                    {"q type"},
		"/api/agents?q=%00":                      {"q text"},
		"/api/agents?q=%zz":                      {"query syntax"},
		"/api/agents?status=asleep":              {"status enum"},
		"/api/keys?agent_id=7":                   {"agent_id format"},
		"/api/agents/" + strings.Repeat("a", 65): {"id maxLength"},
	} {
		r := httptest.NewRequest(http.MethodGet, target, nil)
		assert.ElementsMatch(t, want, places(contract.Load().Match(r).CheckParameters(r)), target)
	}
}

func TestMatchLeavesOutPathsThatTheServerRedirects(t *testing.T) {
	assert.Nil(t, contract.Load().Match(httptest.NewRequest(http.MethodGet, "/api//agents/translator", nil)))
}

func TestViolationsInsideCombinedSchemasHaveTheirWholePath(t *testing.T) {
	header := http.Header{"Content-Type": {"application/json"}}
	found := register.CheckResponse(http.StatusCreated, header, []byte(`{"agent_skills":[{"id":1}],"api_key":2}`))
	assert.Subset(t, places(found), []string{"agent_skills.0.id type", "api_key type", "slug required"})
}

func FuzzCheckBody(f *testing.F) {
	for _, seed := range []string{newAgent, `{"name":"\ud800","slug":"\u00e9","a":[1e400,-0,true,null]}`, `{"name":"a","name":"b"}`, "[01]", `{} "`, "[ 1 ]", `"\ud800\ud800\udc00\udc00\ud800\n"`, strings.Repeat("[", 20_000), "\"\x7f\"\f"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		value, found := register.CheckBody(body)
		body = []byte(strings.TrimPrefix(string(body), "\uFEFF"))
		if !json.Valid(body) || !utf8.Valid(body) {
			require.Nil(t, value)
			require.Len(t, found, 1)
			return
		}
		decoder := json.NewDecoder(strings.NewReader(string(body)))
		decoder.UseNumber()
		var want any
		require.NoError(t, decoder.Decode(&want))
		require.Equal(t, want, value)
	})
}

func BenchmarkCheckBody(b *testing.B) {
	body := []byte(newAgent)
	for b.Loop() {
		_, _ = register.CheckBody(body)
	}
}

func BenchmarkCheckParameters(b *testing.B) {
	r := httptest.NewRequest(http.MethodGet, "/api/agents?q=french&limit=5", nil)
	op := contract.Load().Match(r)
	for b.Loop() {
		_ = op.CheckParameters(r)
	}
}
