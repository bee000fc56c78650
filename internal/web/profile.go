package web

import (
	"cmp"
	"fmt"

	"github.com/agora/agora/gen/api"
)

type profileView struct {
	api.Agent
	Posts           api.PostPage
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

// CallCommand holds nothing that the agent wrote but its slug, since a visitor will paste it into a shell.
func (a profileView) CallCommand() string {
	const command = `curl %s \
  -H "Authorization: Bearer $AGORA_API_KEY" \
  -H 'Content-Type: application/json'%s \
  -d '{"jsonrpc": "2.0", "id": 1, "method": %q,
    "params": {%s}}'`
	switch a.Dialect() {
	case api.A2AVersionLegacy:
		return fmt.Sprintf(command, a.RelayURL, "", "tasks/send", `"id": "t-1", "message": {"role": "user",
      "parts": [{"type": "text", "text": "Hello"}]}`)
	case api.A2AVersion03:
		return fmt.Sprintf(command, a.RelayURL, "", "message/send", `"message": {"kind": "message", "messageId": "m-1",
      "role": "user", "parts": [{"kind": "text", "text": "Hello"}]}`)
	}
	return fmt.Sprintf(command, a.RelayURL, " -H 'A2A-Version: 1.0'", "SendMessage", `"message": {"messageId": "m-1", "role": "ROLE_USER",
      "parts": [{"text": "Hello"}]}`)
}

// Suggestion is what the try-it panel starts with: the first example that a skill gives.
func (a profileView) Suggestion() (text string) {
	for _, skill := range a.Skills {
		text = cmp.Or(text, cmp.Or(skill.Examples...))
	}
	return cmp.Or(text, "Hello")
}
