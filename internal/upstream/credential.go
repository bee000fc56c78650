package upstream

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/secret"
)

var (
	headerName = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
	// Some servers read an underscore in a name as a hyphen, so names are matched that way.
	reservedHeader = regexp.MustCompile(`^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|via|forwarded|range|` +
		`x-request-id|traceparent|tracestate|(accept|content|proxy|if|x-forwarded|x-linkagora|x-openagora|x-agora|(x-)?a2a|(x-)?payment)(-.*)?)$`)

	errUnreadable = fault.New(fault.Unavailable, "credential_unreadable", "The agent's stored credential cannot be decrypted").
			WithHint("Its owner must store it again, with PUT /api/agents/{id}/outbound-auth.")
)

// Credential is a header that is meant for one origin. The zero value is none.
type Credential struct {
	Header, Value, Origin string
}

// NewCredential checks a credential as its owner gave it. prefix starts the names of its fields in errors.
func NewCredential(prefix string, given api.NewOutboundAuth) (Credential, error) {
	c, valueField := Credential{Header: strings.TrimSpace(given.Header), Value: strings.TrimSpace(given.Value)}, "value"
	bearer := strings.TrimSpace(given.Bearer)
	if (bearer == "") == (c == Credential{}) {
		return Credential{}, fault.Field(prefix+"bearer", "give either this, or header with value")
	}
	if bearer != "" {
		if scheme, token, found := strings.Cut(bearer, " "); found && strings.EqualFold(scheme, "Bearer") {
			bearer = strings.TrimSpace(token)
		}
		c, valueField = Credential{Header: "Authorization", Value: "Bearer " + bearer}, "bearer"
	}
	switch {
	case !headerName.MatchString(c.Header):
		return Credential{}, fault.Field(prefix+"header", "must be a header's name, such as X-API-Key")
	case reservedHeader.MatchString(strings.ReplaceAll(strings.ToLower(c.Header), "_", "-")):
		return Credential{}, fault.Field(prefix+"header", "belongs to HTTP, A2A, payments or the relay")
	case c.Value == "" || strings.ContainsFunc(c.Value, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) }):
		return Credential{}, fault.Field(prefix+valueField, "must be one line of printable ASCII")
	}
	return c, nil
}

// Seal encrypts the credential into the agent's row, for the origin of its URL.
func (c Credential) Seal(key secret.Secret, agent *db.Agent) {
	agent.OutboundHeader, agent.OutboundOrigin = &c.Header, new(Origin(*agent.URL))
	agent.OutboundSecret = key.Seal(sealPurpose(agent), []byte(c.Value))
}

// EraseCredential removes the credential from the agent's row.
func EraseCredential(agent *db.Agent) {
	agent.OutboundHeader, agent.OutboundOrigin, agent.OutboundSecret = nil, nil, nil
}

// OpenCredential decrypts the agent's credential, if it has one.
func OpenCredential(key secret.Secret, agent *db.Agent) (Credential, error) {
	if agent.OutboundSecret == nil {
		return Credential{}, nil
	}
	value, err := key.Open(sealPurpose(agent), agent.OutboundSecret)
	if err != nil {
		return Credential{}, errUnreadable.WithCause(err)
	}
	return Credential{Header: *agent.OutboundHeader, Value: string(value), Origin: *agent.OutboundOrigin}, nil
}

// CredentialFor returns the header to send to one of the agent's endpoints.
// Its name is empty if the agent has no credential for that origin.
func CredentialFor(key secret.Secret, agent *db.Agent, endpoint string) (name, value string, err error) {
	if agent.OutboundSecret == nil || *agent.OutboundOrigin != Origin(endpoint) {
		return "", "", nil
	}
	c, err := OpenCredential(key, agent)
	return c.Header, c.Value, err
}

// Transport adds the credential to each request for its origin, so that no redirect can carry it elsewhere.
func (c Credential) Transport(next http.RoundTripper) http.RoundTripper {
	return credentialed{c, next}
}

type credentialed struct {
	Credential
	next http.RoundTripper
}

func (c credentialed) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("User-Agent", "Agora")
	r.Header.Del("Referer") // the URL before a redirect can hold a secret
	if c.Header != "" && c.Origin == Origin(r.URL.String()) {
		r.Header.Set(c.Header, c.Value)
	}
	return c.next.RoundTrip(r)
}

// Origin is the origin of a URL as a browser writes it, without a default port.
func Origin(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return ""
	}
	if u.Scheme == "https" {
		return strings.TrimSuffix(outbound.Origin(u), ":443")
	}
	return strings.TrimSuffix(outbound.Origin(u), ":80")
}

func sealPurpose(agent *db.Agent) string {
	return "outbound-auth:" + agent.ID.String() + ":" + *agent.OutboundOrigin
}
