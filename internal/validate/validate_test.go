package validate_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/agora/agora/internal/validate"
)

var samples = map[string][]string{
	"requests.http": {
		"6 registerAgent: request body/skills/1/name required",
		"20 listAgents: request query/limit maximum",
		"25 requestConnection",
		"32 whoami: request security security",
	},
	"capture.txt": {"1 createKey: response body/id format", "12 listAgents"},
	"browser.har": {"3 listKeys", "5 registerAgent: request body/name minLength", "6 : request path paths"},
}

func sample(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(text)
}

func check(t *testing.T, text string, options validate.Options) validate.Report {
	t.Helper()
	report, err := validate.Check(strings.NewReader(text), options)
	require.NoError(t, err, text)
	return report
}

// outline gives each result as "line operation: part place rule".
func outline(report validate.Report) (lines []string) {
	for _, r := range report.Results {
		line := fmt.Sprint(r.Line+r.Entry, " ", r.Operation)
		for _, v := range r.Violations {
			line += fmt.Sprintf(": %s %s%s %s", v.Part, v.In, v.Pointer, v.Rule)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSamplesAsPeopleSaveThem(t *testing.T) {
	for name, want := range samples {
		text := sample(t, name)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for form, saved := range map[string]string{
			"clean": text, "BOM": "\uFEFF" + text, "UTF-16": wide, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"),
			"CR": strings.ReplaceAll(text, "\n", "\r"), "trailing spaces": strings.ReplaceAll(text, "\n", " \t\n"), "no last newline": strings.TrimSpace(text),
		} {
			assert.Equal(t, want, outline(check(t, saved, validate.Options{})), "%s, %s", name, form)
		}
	}
}

func TestText(t *testing.T) {
	const (
		post  = "POST /api/agents HTTP/1.1\n"
		agent = `{"name":"a","slug":"abc"}`
		ok    = "GET /healthz\n\nHTTP/1.1 200 OK\nContent-Type: application/json\n"
	)
	options := validate.Options{Variables: map[string]string{"size": "51"}, Includes: fstest.MapFS{"bodies/a.json": {Data: []byte(`{"slug":1}`)}}}
	for text, want := range map[string][]string{
		post + "Content-Length: 3\n\n" + agent:                                      {"1 registerAgent"},
		post + "Content-Length: 999\n\n" + agent:                                    {"1 registerAgent"},
		post + "Content-Length: 38\n\n" + agent + "\nGET /healthz":                  {"1 registerAgent", "5 getLiveness"},
		post + "Content-Length: 25\n\n" + agent + post:                              {"1 registerAgent", "4 registerAgent: request body required"},
		post + "Transfer-Encoding: chunked\n\n2\n{\"\n17\n" + agent[2:] + "\n0\n\n": {"1 registerAgent"},
		post + "\n" + agent + "\n# the end":                                         {"1 registerAgent"},
		post + "\n< ./bodies/a.json":                                                {"1 registerAgent: request body/slug type"},
		post + "\n" + agent + strings.Repeat(" ", 1<<20) + "1":                      {"1 registerAgent: request body size"},
		post + "\n" + `{"name":{{n}},"slug":1,"relay_timeout_seconds":{{t}}}`:       {"1 registerAgent: request body/slug type"},
		post + "\n" + agent + "\nHTTP/1.1 100 Continue\n\nHTTP/1.1 200 OK":          {"1 registerAgent: response status responses"},
		ok + "Transfer-Encoding: chunked\n\n{}":                                     {"1 getLiveness: response body/status required"},
		ok:                                                                          {"1 getLiveness"},
		"get localhost:8080/healthz\nGET http://[::1]/healthz#top":                  {"1 getLiveness", "2 getLiveness"},
		"GET {{host}}/api/agents?limit={{size}}&page={{page}}&q=two words HTTP/1.1": {"1 listAgents: request query/limit maximum"},
		"@a = {{b}}/keys\n@b = /api\nDELETE {{a}}/{{$guid}}\nAuthorization: {{c}}":  {"3 revokeKey"},
		"@a = {{a}}\nGET /api/agents/{{a}}":                                         {"2 getAgent"},
		"GET /api/keys\nCookie: theme=dark; agora_sign_in=x":                        {"1 listKeys"},
		"GET /api/keys\nAuthorization: Basic eDp5":                                  {"1 listKeys: request security security"},
		"PATCH /api/whoami":                                                         {"1 : request method paths"},
	} {
		assert.Equal(t, want, outline(check(t, text, options)), "%.200s", text)
	}
}

func TestUnreadableInputNamesTheCause(t *testing.T) {
	var bomb strings.Builder
	for i := range 12 {
		fmt.Fprintf(&bomb, "@v%d = %s\n", i, strings.Repeat(fmt.Sprintf("{{v%d}}", i+1), 10))
	}
	for text, want := range map[string]string{
		"":                                      "no HTTP request",
		"# only a comment":                      "no HTTP request",
		"\ncurl https://agora.example.com":      "line 2: expected a request",
		"POST /api/agents\n{\"name\": \"a\"}":   "line 2: expected a header, or a blank line",
		"GET /%zz":                              "line 1: the URL is malformed",
		"POST /api/agents\n\n< ../a.json":       "in this file's folder",
		`{"name": "a"}`:                         "not a HAR",
		`{"log": {"entries": [{}]}}`:            "entry 1 has no request",
		`{"log": {"entries": [{"request":1}]}}`: "entry 1: request has the wrong type",
		`{"log": {"entries": [`:                 "cut short after 0 entries",
		`{"log": {"entries": []}} {}`:           "more follows",
		sample(t, "browser.har")[:700]:          "cut short after 2 entries",
		bomb.String() + "@v12 = " + strings.Repeat("x", 1000) + "\nGET /{{v0}}": "expand to more than",
	} {
		_, err := validate.Check(strings.NewReader(text), validate.Options{Includes: fstest.MapFS{}})
		assert.ErrorContains(t, err, want, "%.200s", text)
	}
}

func TestHARSaysWhatItSkippedOrCouldNotCheck(t *testing.T) {
	report := check(t, sample(t, "browser.har"), validate.Options{})
	assert.Equal(t, 4, report.Skipped)
	assert.Contains(t, report.Results[0].Unchecked[0], "the credential")
	assert.Contains(t, report.Results[1].Unchecked[0], "the response body")

	chosen := check(t, sample(t, "browser.har"), validate.Options{Hosts: []string{"https://Shop.example.org/"}})
	assert.Equal(t, []string{"2 listAgents: response body type"}, outline(chosen))
	assert.Equal(t, 6, chosen.Skipped)
}

func TestHARIsReadOneEntryAtATime(t *testing.T) {
	entry := `{"request":{"method":"GET","url":"http://a/healthz"},"response":{"status":200,"content":{"mimeType":"application/json","text":"{\"status\":\"` +
		strings.Repeat("x", 100_000) + `\"}"}}}`
	reader, writer := io.Pipe()
	var before, after runtime.MemStats
	go func() {
		_, _ = io.WriteString(writer, `{"log":{"entries":[`+entry)
		for i := range 200 {
			_, _ = io.WriteString(writer, ","+entry)
			if stats := map[int]*runtime.MemStats{1: &before, 199: &after}[i]; stats != nil {
				runtime.GC()
				runtime.ReadMemStats(stats)
			}
		}
		_, _ = io.WriteString(writer, "]}}")
		_ = writer.Close()
	}()
	report, err := validate.Check(reader, validate.Options{})
	require.NoError(t, err)
	assert.Len(t, report.Results, 201)
	assert.Less(t, after.HeapAlloc, before.HeapAlloc+4<<20, "20 MB of entries passed between the two readings")
}

const key = "oag_ladder_mango_orbit_civil_tumble_sauce"

func TestReportHoldsNoCredential(t *testing.T) {
	for _, secret := range []string{key, "oag_a_b_c_d_e_f", "s_0.5f3c9a7be1d24c56", "inv_abc", "Zm9vYmFy9XJhbmRvbQ", "\x1b[2J"} {
		quoted, _ := json.Marshal(secret)
		for _, text := range []string{
			"GET /api/nothing/" + secret + "?key=" + secret,
			"GET https://user:" + secret + "@agora.example.com/api/agents?limit=" + secret + "&status=" + secret,
			"DELETE /api/keys/" + secret + "\nAuthorization: " + secret,
			"GET /api/keys\nAuthorization Bearer " + secret,
			"POST /api/agents\n\n{" + string(quoted) + `:"\u0000","delivery":` + string(quoted) + "}",
			"POST /api/agents\n\n" + secret,
			"GET /api/agents/{{" + secret + "}}",
			secret,
			`{"log":{"entries":[{"request":{"method":` + string(quoted) + `,"url":"http://a/api/keys"}}]}}`,
		} {
			report, err := validate.Check(strings.NewReader(text), validate.Options{Hosts: []string{"a", "agora.example.com"}})
			assert.NotContains(t, fmt.Sprint(report, err), secret)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for name := range samples {
		f.Add(sample(f, name))
	}
	f.Add("GET /api/chat/ws/a\n\nHTTP/1.1 200 OK\nContent-Type: text/event-stream\nTransfer-Encoding: chunked\n\n9\ndata: {}\n\n0\n")
	f.Fuzz(func(t *testing.T, text string) {
		report, err := validate.Check(strings.NewReader(text), validate.Options{})
		shown := fmt.Sprint(report, err)
		require.Equal(t, validate.Printable(shown), shown)
		require.NotContains(t, shown, "oag_")
		for _, result := range report.Results {
			require.Equal(t, len(result.Violations) == 0, result.Valid)
		}
	})
}
