package reference

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agora/agora/internal/site"
)

var credentialFlags = map[string]string{
	"agentKey":   `-H "Authorization: Bearer $AGORA_API_KEY"`,
	"cronSecret": `-H "Authorization: Bearer $CRON_SECRET"`,
	"signIn":     `-b "agora_sign_in=$AGORA_SIGN_IN"`,
}

// command is a curl command for an operation, made of the contract's examples.
func command(o Operation, parameters openapi3.Parameters, public site.URL) string {
	address, query, flags := public.Path(o.Path), url.Values{}, []string{}
	// A read that anyone may make is shown without a credential.
	if len(o.Credentials) > 0 && (!o.Open || o.Method != http.MethodGet) {
		flags = append(flags, credentialFlags[o.Credentials[0]])
	}
	for _, ref := range parameters {
		switch p, example := ref.Value, strings.Trim(encode(ref.Value.Example, ""), `"`); {
		case p.In == openapi3.ParameterInPath:
			address = strings.Replace(address, "{"+p.Name+"}", url.PathEscape(example), 1)
		case p.In == openapi3.ParameterInQuery && p.Required:
			query.Set(p.Name, example)
		case p.In == openapi3.ParameterInHeader && (p.Required || p.Name == "A2A-Version"):
			flags = append(flags, "-H "+quote(p.Name+": "+example))
		}
	}
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	if len(o.Request) > 0 {
		flags = append(flags, "-H "+quote("Content-Type: "+o.Request[0].MediaType), "-d "+quote(strings.ReplaceAll(o.Request[0].Example, "\n", "\n  ")))
	}
	first := "curl " + quote(address)
	if o.Method != http.MethodGet {
		first = fmt.Sprintf("curl -X %s %s", o.Method, quote(address))
	}
	return strings.Join(slices.Insert(flags, 0, first), " \\\n  ")
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
