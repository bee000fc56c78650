package validate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/contract"
)

const (
	maxExpansion = 64 << 20
	maxNesting   = 16
	maxNamed     = 20
)

var (
	definition  = regexp.MustCompile(`^@([\w.-]+)[ \t]*=[ \t]*(.*)$`)
	placeholder = regexp.MustCompile(`\{\{[^{}"\\\n]+\}\}`)
	leadingBase = regexp.MustCompile(`^(?:https?://)?\{\{[^/]*\}\}(?::\d+)?/?`)
	// stringOrPlaceholder passes over a JSON string whole, so that a placeholder matches only outside one.
	stringOrPlaceholder = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|` + placeholder.String())
)

// variables fills in a .http file's {{names}}. One with no value stays as it is, and is noted in unknown.
type variables struct {
	given, defined map[string]string
	active         []string // being expanded
	unknown        []string
	budget         int // bytes, so that definitions that multiply each other end
}

func newVariables(given map[string]string) variables {
	const anyUUID = contract.ExampleUUID
	return variables{given: given, budget: maxExpansion, defined: map[string]string{"$guid": anyUUID, "$uuid": anyUUID, "$random.uuid": anyUUID}}
}

// define takes in line if it is a definition.
func (v *variables) define(line string) bool {
	m := definition.FindStringSubmatch(line)
	if m != nil {
		v.defined[m[1]] = m[2]
	}
	return m != nil
}

func (v *variables) expand(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		name := strings.TrimSpace(written[2 : len(written)-2])
		value, known := v.given[name]
		if !known {
			value, known = v.defined[name]
		}
		if !known || v.budget < 0 || len(v.active) == maxNesting || slices.Contains(v.active, name) {
			if len(v.unknown) < maxNamed && !slices.Contains(v.unknown, name) {
				v.unknown = append(v.unknown, name)
			}
			return written
		}
		v.budget -= len(value) + 64
		v.active = append(v.active, name)
		defer func() { v.active = v.active[:len(v.active)-1] }()
		return v.expand(value)
	})
}

// expandTarget drops a base URL that has no value, since the contract needs only the path.
func (v *variables) expandTarget(target string) string {
	target = leadingBase.ReplaceAllString(v.expand(target), "/")
	v.unknown = slices.DeleteFunc(v.unknown, func(name string) bool { return !strings.Contains(target, name) })
	return target
}

// expandJSON quotes the placeholders that stand for whole values, so that the rest of the body can be checked.
func (v *variables) expandJSON(body string) string {
	if !strings.Contains(body, "{{") {
		return body
	}
	return stringOrPlaceholder.ReplaceAllStringFunc(v.expand(body), func(match string) string {
		if match[0] == '"' {
			return match
		}
		return `"` + match + `"`
	})
}

func (x exchange) holdsUnknown(text string) bool {
	return len(x.unknown) > 0 && placeholder.MatchString(text)
}

// textAt is the text of the request at which a violation points, if it points at text.
func (x exchange) textAt(v contract.Violation, body any) string {
	if v.In != "body" && len(v.Path) > 0 {
		return map[string]string{
			"path": x.request.PathValue(v.Path[0]), "query": x.request.URL.Query().Get(v.Path[0]), "header": x.request.Header.Get(v.Path[0]),
		}[v.In]
	}
	for _, step := range v.Path {
		switch parent := body.(type) {
		case map[string]any:
			body = parent[step]
		case []any:
			index, _ := strconv.Atoi(step)
			body = parent[index]
		}
	}
	text, _ := body.(string)
	return text
}
