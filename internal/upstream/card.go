package upstream

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
)

// A card is cut to the limits that the contract sets for a profile.
const (
	maxName             = 200
	maxDescription      = 8000
	maxURL              = 2000
	maxSkills           = 200
	maxSkillDescription = 4000
	maxExamples         = 20
	maxExample          = 2000
	maxLabels           = 50
	maxLabel            = 100
)

// Card is what Agora keeps of an agent's own card. Signatures and security schemes are not among it.
type Card struct {
	Name, Description, Provider, IconURL string
	Capabilities                         []string
	Skills                               []api.NewSkill
	Interfaces                           []Interface // one for each version, best first
	Details

	URL, ETag string // where it was fetched
	Digest    []byte
}

// Details is the part of a card that a profile has no field for.
type Details struct {
	Modes
	Version          string              `json:"version,omitzero"`
	ProviderURL      string              `json:"provider_url,omitzero"`
	DocumentationURL string              `json:"documentation_url,omitzero"`
	ExtendedCard     bool                `json:"extended_card,omitzero"`
	Extensions       []api.CardExtension `json:"extensions,omitzero"`
	SkillModes       map[string]Modes    `json:"skill_modes,omitempty"` // by the skill's name
	WantedCredential string              `json:"wanted_credential,omitzero"`
	Warnings         []string            `json:"warnings,omitzero"`
}

// Modes are the media types that an agent or a skill takes and gives.
type Modes struct {
	Input  []string `json:"input,omitzero"`
	Output []string `json:"output,omitzero"`
}

// DetailsOf is empty for an agent that was never imported.
func DetailsOf(agent *db.Agent) (details Details) {
	decoder := json.NewDecoder(bytes.NewReader(agent.CardDetails))
	decoder.UseNumber()
	_ = decoder.Decode(&details) // the column holds nothing, or what Details encoded to
	return details
}

// ParseCard reads a card of any version of A2A by its shape, whatever version it claims.
// base is where it came from: relative URLs start there.
func ParseCard(raw []byte, base *url.URL) (*Card, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(text) {
		return nil, unusable("card_not_json", "the card is not JSON in UTF-8")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, unusable("card_not_json", "the card is not JSON: line %d: %v", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	root, digest := looseOf(value), sha256.Sum256(raw)
	card := &Card{Name: root.text("name", maxName), Description: root.text("description", maxDescription), URL: base.String(), Digest: digest[:]}
	if card.Name == "" {
		return nil, unusable("card_invalid", "the JSON is no agent card: it has no name")
	}
	card.Version = root.text("version", maxLabel)
	card.Modes = Modes{root.labels("defaultInputModes"), root.labels("defaultOutputModes")}
	card.WantedCredential = wantedCredential(root)
	card.readInterfaces(root, base)
	card.readCapabilities(root)
	card.readSkills(root)
	card.readLinks(root, base)
	return card, nil
}

func unusable(code, format string, args ...any) *fault.Error {
	return fault.Field("card_url", format, args...).WithCode(fault.Unusable, code)
}

func (c *Card) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); len(c.Warnings) < maxLabels && !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

func (c *Card) readCapabilities(root loose) {
	flags := root.object("capabilities")
	c.Capabilities = append([]string{}, root.labels("capabilities")...) // some cards give a list of words
	for _, name := range []string{"streaming", "stateTransitionHistory"} {
		if flags.flag(name) {
			c.Capabilities = append(c.Capabilities, name)
		}
	}
	c.ExtendedCard = flags.flag("extendedAgentCard") || root.flag("supportsAuthenticatedExtendedCard")
	for _, item := range flags.list("extensions") {
		given := looseOf(item)
		extension := api.CardExtension{
			URI:         cmp.Or(given.text("uri", maxURL), textOf(item, maxURL)),
			Description: given.text("description", maxSkillDescription), Required: given.flag("required"),
		}
		extension.Params, _ = given.get("params").(map[string]any)
		switch {
		case len(c.Extensions) == maxLabels:
			c.warn("Only the first %d extensions are listed.", maxLabels)
			return
		case extension.URI != "":
			c.Extensions = append(c.Extensions, extension)
		}
	}
}

func (c *Card) readSkills(root loose) {
	c.Skills, c.SkillModes = []api.NewSkill{}, map[string]Modes{}
	for _, item := range root.list("skills") {
		given := looseOf(item)
		skill := api.NewSkill{
			ID: given.text("id", maxName), Description: given.text("description", maxSkillDescription),
			Tags: given.labels("tags"), Examples: given.texts("examples", maxExamples, maxExample),
		}
		switch skill.Name = cmp.Or(given.text("name", maxName), skill.ID, textOf(item, maxName)); {
		case len(c.Skills) == maxSkills:
			c.warn("Only the first %d skills are listed.", maxSkills)
			return
		case skill.Name == "":
			c.warn("A skill with neither name nor id is left out.")
			continue
		}
		c.Skills = append(c.Skills, skill)
		if modes := (Modes{given.labels("inputModes"), given.labels("outputModes")}); modes.Input != nil || modes.Output != nil {
			c.SkillModes[skill.Name] = modes
		}
	}
}

// wantedCredential says in words what the card's first security scheme asks for, in any version's spelling.
func wantedCredential(root loose) string {
	var kind, header string
	if schemes := root.object("securitySchemes"); len(schemes) > 0 {
		scheme := looseOf(schemes[slices.Min(slices.Collect(maps.Keys(schemes)))])
		kind = scheme.text("type", maxLabel)
		for _, wrapper := range slices.Sorted(maps.Keys(scheme)) {
			if wrapped, ok := strings.CutSuffix(wrapper, "securityscheme"); ok {
				kind, scheme = wrapped, looseOf(scheme[wrapper])
				break
			}
		}
		kind, header = cmp.Or(scheme.text("scheme", maxLabel), kind), scheme.text("name", maxLabel)
	} else if old := root.object("authentication").labels("schemes"); len(old) > 0 {
		kind = old[0]
	}
	switch kind = foldKey(kind); {
	case kind == "" || kind == "none" || kind == "public":
		return ""
	case kind == "bearer" || kind == "oauth2" || kind == "openidconnect":
		return "a bearer token"
	case kind == "apikey" && header != "":
		return fmt.Sprintf("an API key in %q", header)
	}
	return "a credential"
}
