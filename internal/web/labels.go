package web

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/agora/agora/gen/api"
)

// labels holds the fields whose label is more than their name with a capital.
var labels = map[string]string{
	"api_key": "API key", "auto_accept_connections": "Accept every connection request", "avatar_url": "Avatar URL",
	"card_url": "Card URL", "email": "Email address", "outbound_auth": "Bearer token", "outbound_auth.bearer": "Bearer token",
	"q": "Search", "relay_timeout_seconds": "Timeout, in seconds", "skill": "Skill or tag", "url": "Endpoint URL",
}

// fieldInProse finds the fields that the services' messages and hints send an API caller to.
var fieldInProse = regexp.MustCompile(` (card_url|outbound_auth|url)\b`)

// labelOf is what a page calls a field of the API. That of "skills.0.tags.2" is "Tags".
func labelOf(name string) string {
	if label, listed := labels[name]; listed {
		return label
	}
	word := "Form"
	for part := range strings.SplitSeq(name, ".") {
		if _, err := strconv.Atoi(part); err != nil && part != "" {
			word = strings.ToUpper(part[:1]) + strings.ReplaceAll(part[1:], "_", " ")
		}
	}
	return word
}

// withLabels rewords a message of the API's for someone who sees a form.
func withLabels(text string) string {
	return fieldInProse.ReplaceAllStringFunc(text, func(name string) string { return " “" + labelOf(name[1:]) + "”" })
}

// describeMistake numbers a skill, since several share one set of labels.
func describeMistake(mistake api.FieldError) string {
	label := labelOf(mistake.Field)
	if parts := strings.Split(mistake.Field, "."); len(parts) > 2 && parts[0] == "skills" {
		index, _ := strconv.Atoi(parts[1])
		label = fmt.Sprintf("%s of skill %d", label, index+1)
	}
	return label + ": " + withLabels(mistake.Message)
}
