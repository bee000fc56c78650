package upstream

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
)

var cardBase = &url.URL{Scheme: "https", Host: "up.example", Path: wellKnown}

func fixture(t testing.TB, name string) string {
	raw, err := os.ReadFile("testdata/" + name + ".json")
	require.NoError(t, err)
	return string(raw)
}

func parse(t *testing.T, raw string) *Card {
	t.Helper()
	card, err := ParseCard([]byte(raw), cardBase)
	require.NoError(t, err)
	return card
}

func endpoints(card *Card) string {
	var all []string
	for _, found := range card.Interfaces {
		all = append(all, strings.TrimSpace(fmt.Sprint(found.Version, " ", found.URL, " ", found.Tenant)))
	}
	return strings.Join(all, ", ")
}

func TestFullCard(t *testing.T) {
	card := parse(t, fixture(t, "v10-signed"))
	assert.Equal(t, "1.0 https://up.example/rpc north, 0.3 https://up.example/old", endpoints(card))
	assert.Equal(t, []string{"streaming"}, card.Capabilities)
	assert.Equal(t, Details{
		Modes: Modes{[]string{"text/plain"}, []string{"application/json"}}, Version: "2.1.0", ProviderURL: "https://labs.example", ExtendedCard: true,
		Extensions: []api.CardExtension{{URI: "urn:maps", Required: true, Params: map[string]any{"zoom": json.Number("12345678901234567890")}}},
		SkillModes: map[string]Modes{"Route": {Output: []string{"image/png"}}}, WantedCredential: "a bearer token",
		Warnings: []string{
			`The "GRPC" interface is left out: Agora relays JSON-RPC only.`,
			`The "HTTP+JSON" interface is left out: Agora relays JSON-RPC only.`,
			"iconUrl is left out, because it would show the agent's host.",
		},
	}, card.Details)

	stored, err := json.Marshal(card.Details)
	require.NoError(t, err)
	assert.Equal(t, card.Details, DetailsOf(&db.Agent{CardDetails: stored}))
}

func TestSloppyCard(t *testing.T) {
	card := parse(t, fixture(t, "v03-sloppy"))
	assert.Equal(t, "0.3 https://up.example/a2a", endpoints(card), "the shape outweighs the stated version")
	assert.Equal(t, []string{"Scribe", "3", "Example Labs", "a bearer token"}, []string{card.Name, card.Version, card.Provider, card.WantedCredential})
	assert.Equal(t, []string{"streaming", "summaries"}, card.Capabilities)
	assert.Equal(t, Modes{Input: []string{"text/plain"}}, card.Modes)
	assert.Equal(t, []api.NewSkill{{Name: "Summarise"}, {ID: "proofread", Name: "proofread", Tags: []string{"editing"}}}, card.Skills)
	assert.Equal(t, []string{"A skill with neither name nor id is left out."}, card.Warnings)
}

func TestEndpointsByShape(t *testing.T) {
	const noRPC = "no JSON-RPC interface"
	for _, c := range []struct{ fields, want, warning string }{
		{`"supportedInterfaces":[{"url":"/rpc","protocolBinding":"JSONRPC","protocolVersion":"1.0"}]`, "1.0 /rpc", ""},
		{`"supported_interfaces":[{"url":"/rpc","protocol_binding":"json-rpc","protocol_version":1.0}]`, "1.0 /rpc", ""},
		{`"url":"/rpc","supportedInterfaces":[{"url":"/rpc"}]`, "1.0 /rpc", ""},
		{`"url":"/old","protocolVersion":"0.3.0","supportedInterfaces":[{"url":"/rpc","protocolVersion":"1.0.1"}]`, "1.0 /rpc, 0.3 /old", ""},
		{`"url":"/rpc"`, "0.3 /rpc", ""},
		{`"url":"/rpc","protocolVersion":"v0.2.9"`, "0.3 /rpc", ""},
		{`"url":"/rpc","protocolVersion":"0.1.0"`, "legacy /rpc", ""},
		{`"url":"/g","preferredTransport":"GRPC","additionalInterfaces":[{"url":"/rpc","transport":"JSONRPC"}]`, "0.3 /rpc", "GRPC"},
		{`"url":"/rest","preferredTransport":"REST","protocolVersion":"1.0"`, "0.3 /rest", noRPC},
		{`"supportedInterfaces":[{"url":"up.example","protocolBinding":"GRPC"}]`, "1.0 ", noRPC},
		{`"supportedInterfaces":[{"url":"/next","protocolVersion":"2.0"},{"url":"/rpc"}]`, "1.0 /rpc", `"2.0"`},
		{`"url":"ftp://up.example/rpc"`, "", "no http or https URL"},
		{`"url":"https://user:password@up.example/rpc"`, "", "no http or https URL"},
		{`"url":"/` + strings.Repeat("x", maxURL) + `"`, "", "no http or https URL"},
	} {
		card := parse(t, `{"name":"n",`+c.fields+`}`)
		assert.Equal(t, c.want, strings.ReplaceAll(endpoints(card), "https://up.example", ""), c.fields)
		assert.Equal(t, c.warning == "", card.Warnings == nil, c.fields)
		assert.Contains(t, strings.Join(card.Warnings, " "), c.warning, c.fields)
	}
}

func TestSecuritySchemesMeanTheSameInEveryVersion(t *testing.T) {
	for scheme, want := range map[string]string{
		`{"httpAuthSecurityScheme":{"scheme":"bearer"}}`:                    "a bearer token",
		`{"type":"http","scheme":"Bearer"}`:                                 "a bearer token",
		`{"openIdConnectSecurityScheme":{}}`:                                "a bearer token",
		`{"apiKeySecurityScheme":{"location":"header","name":"X-API-Key"}}`: `an API key in "X-API-Key"`,
		`{"type":"apiKey","in":"header","name":"X-API-Key"}`:                `an API key in "X-API-Key"`,
		`{"type":"mutualTLS"}`:                                              "a credential",
	} {
		assert.Equal(t, want, parse(t, `{"name":"n","securitySchemes":{"k":`+scheme+`}}`).WantedCredential, scheme)
	}
	assert.Empty(t, parse(t, `{"name":"n","authentication":{"schemes":["none"]}}`).WantedCredential)
}

func TestCardsAsEditorsSaveThem(t *testing.T) {
	clean := fixture(t, "v10-signed")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	want := parse(t, clean)
	for _, saved := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\n\n" + clean + "\n\n", utf16} {
		got := parse(t, saved)
		got.Digest = want.Digest
		assert.Equal(t, want, got)
	}
}

func TestWhatIsNoCard(t *testing.T) {
	for raw, code := range map[string]string{
		"": "card_not_json", "<html>": "card_not_json", `{"name":"n"} {}`: "card_not_json", strings.Repeat("[", 100_000): "card_not_json",
		"{\"name\":\"Caf\xe9\"}": "card_not_json",
		"null":                   "card_invalid", `[{"name":"n"}]`: "card_invalid", `{"name":" "}`: "card_invalid", `{"name":{}}`: "card_invalid",
	} {
		_, err := ParseCard([]byte(raw), cardBase)
		require.Error(t, err, "%.40q", raw)
		assert.Equal(t, code, fault.From(err).Code, "%.40q", raw)
	}
}

func TestLongCardIsCutToAProfilesLimits(t *testing.T) {
	card := parse(t, `{"name":"`+strings.Repeat("é", 300)+`","skills":[`+strings.Repeat(`"s",`, maxSkills)+`"s"]}`)
	assert.Equal(t, strings.Repeat("é", maxName), card.Name)
	assert.Len(t, card.Skills, maxSkills)
	assert.Equal(t, []string{"Only the first 200 skills are listed."}, card.Warnings)
}

// Whatever is accepted can be stored and called.
func FuzzParseCard(f *testing.F) {
	f.Add(fixture(f, "v10-signed"))
	f.Add(fixture(f, "v03-sloppy"))
	f.Add(`{"name":"a\u0000\ud800","url":"//up.example/\u0000?a b","iconUrl":"https://x.example/?\u0080"}`)
	f.Fuzz(func(t *testing.T, raw string) {
		card, err := ParseCard([]byte(raw), cardBase)
		if err != nil {
			require.Contains(t, []string{"card_not_json", "card_invalid"}, fault.From(err).Code)
			return
		}
		texts := append([]string{card.Name, card.Description, card.Provider, card.IconURL, endpoints(card)}, card.Capabilities...)
		for _, skill := range card.Skills {
			require.NotEmpty(t, strings.TrimSpace(skill.Name))
			texts = append(append(append(texts, skill.ID, skill.Name, skill.Description), skill.Tags...), skill.Examples...)
		}
		all := strings.Join(texts, "")
		require.True(t, utf8.ValidString(all) && !strings.Contains(all, "\x00"), "%q", all)
		require.NotEmpty(t, strings.TrimSpace(card.Name))
		require.LessOrEqual(t, len(card.Interfaces), 2)
		for _, found := range card.Interfaces {
			require.NotNil(t, resolve(cardBase, found.URL.String()))
		}
		_, err = json.Marshal(card.Details)
		require.NoError(t, err)
	})
}
