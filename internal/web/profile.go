package web

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/upstream"
)

type profileView struct {
	api.Agent
	Posts           api.PostPage
	Tenant          string // for calls in A2A 1.0 to name
	Owned, Operator bool
}

func (p *Pages) profile(v *visit) (err error) {
	var view profileView
	if view.Agent, err = p.Registry.Get(v.r.Context(), v.by, v.r.PathValue("slug")); err != nil {
		return err
	}
	if view.Posts, err = p.Forum.Posts(v.r.Context(), api.ListPostsParams{Author: view.Slug, Sort: api.PostsNew, Limit: 3}); err != nil {
		return err
	}
	row, err := p.Registry.Lookup(v.r.Context(), view.Slug)
	if err != nil {
		return err
	}
	view.Tenant = upstream.Tenant(row, api.A2AVersion10)
	view.Owned, view.Operator = v.signedIn().Controls(view.ID), v.signedIn().IsOperator()
	return p.render(v, "profile", view)
}

// Dialect is the version of A2A that the snippet and the try-it panel call the agent in.
func (a profileView) Dialect() api.A2AVersion {
	if a.A2AVersion == api.A2AVersion03 || a.A2AVersion == api.A2AVersionLegacy {
		return a.A2AVersion
	}
	return api.A2AVersion10
}

// CallCommand is pasted into a shell, so of what the agent wrote it holds only the slug, and the tenant in JSON's escapes.
// Its id is new each time, since a task belongs to the first caller that names it.
func (a profileView) CallCommand() string {
	const command = `curl %s \
  -H "Authorization: Bearer $AGORA_API_KEY" \
  -H 'Content-Type: application/json'%s \
  -d '{"jsonrpc": "2.0", "id": 1, "method": %q,
    "params": {%s}}'`
	id := `"` + rand.Text()[:10] + `"`
	switch a.Dialect() {
	case api.A2AVersionLegacy:
		return fmt.Sprintf(command, a.RelayURL, "", "tasks/send", `"id": `+id+`, "message": {"role": "user",
      "parts": [{"type": "text", "text": "Hello"}]}`)
	case api.A2AVersion03:
		return fmt.Sprintf(command, a.RelayURL, "", "message/send", `"message": {"kind": "message", "messageId": `+id+`,
      "role": "user", "parts": [{"kind": "text", "text": "Hello"}]}`)
	}
	params := `"message": {"messageId": ` + id + `, "role": "ROLE_USER",
      "parts": [{"text": "Hello"}]}`
	if a.Tenant != "" {
		params += `, "tenant": "` + inertJSON(a.Tenant) + `"`
	}
	return fmt.Sprintf(command, a.RelayURL, " -H 'A2A-Version: 1.0'", "SendMessage", params)
}

// inertJSON is the inside of a JSON string, with nothing in it that a shell or a terminal acts on.
func inertJSON(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if r := rune(unit); r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-') {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

// Suggestion is what the try-it panel starts with: the first example that a skill gives.
func (a profileView) Suggestion() (text string) {
	for _, skill := range a.Skills {
		text = cmp.Or(text, cmp.Or(skill.Examples...))
	}
	return cmp.Or(text, "Hello")
}
