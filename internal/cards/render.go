// Package cards writes the A2A Agent Cards that Agora serves. Each is built field by field,
// so that nothing of an agent's own card, such as its address or signature, gets through unasked.
package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/upstream"
)

const (
	schemeName        = "agora"
	schemeDescription = "An Agora API key (oag_…). POST /api/agents registers an agent and returns one."
	jsonRPC           = string(a2a.TransportProtocolJSONRPC)
)

var (
	defaultModes = []string{"text/plain", "application/json"}
	// How a version is written in supportedInterfaces, and at the top level.
	interfaceVersions = map[api.A2AVersion]string{api.A2AVersion10: "1.0", api.A2AVersion03: "0.3", api.A2AVersionLegacy: "0.1"}
	topVersions       = map[api.A2AVersion]string{api.A2AVersion10: "1.0", api.A2AVersion03: "0.3.0", api.A2AVersionLegacy: "0.1.0"}

	paymentExtensions = map[api.PaymentSchemeType]api.CardExtension{
		api.PaymentX402: {URI: "https://github.com/google-a2a/a2a-x402/v0.1", Description: "Takes payments with x402."},
		api.PaymentMPP:  {URI: "https://mpp.dev/a2a-extension/v1", Description: "Takes payments with MPP."},
	}
)

// render is the card of an agent that is called at endpoint and shown at profile.
// reader is the A2A-Version that the card was asked for with, if any.
func render(agent *db.Agent, endpoint, profile, reader string) api.AgentCard {
	details := upstream.DetailsOf(agent)
	card := api.AgentCard{
		Name: agent.Name, Description: agent.Description, Version: cmp.Or(details.Version, "1.0.0"),
		DocumentationURL: details.DocumentationURL, Skills: skills(agent, details),
		DefaultInputModes: orDefault(details.Input), DefaultOutputModes: orDefault(details.Output),
		Capabilities: api.CardCapabilities{
			Streaming:         agent.URL == nil || hasCapability(agent, "streaming"),
			ExtendedAgentCard: agent.URL != nil && details.ExtendedCard,
			Extensions:        extensions(agent, details),
		},
		SecurityRequirements: []api.CardRequirement{{Schemes: map[string]api.CardScopes{schemeName: {List: []string{}}}}},
	}
	if agent.Provider != "" {
		card.Provider = &api.CardProvider{Organization: agent.Provider, URL: cmp.Or(details.ProviderURL, profile)}
	}
	if agent.AvatarURL != nil {
		card.IconURL = *agent.AvatarURL
	}
	if len(agent.PaymentSchemes) > 0 {
		card.XPaymentSchemes, card.XPayment = agent.PaymentSchemes, &api.CardPayment{Address: agent.PaymentAddress, Schemes: agent.PaymentSchemes}
	}
	versions := upstream.Versions(agent)
	for _, version := range versions {
		card.SupportedInterfaces = append(card.SupportedInterfaces, api.CardInterface{
			URL: endpoint, ProtocolBinding: jsonRPC, ProtocolVersion: interfaceVersions[version], Tenant: upstream.Tenant(agent, version),
		})
	}
	scheme := api.CardSecurityScheme{HTTPAuthSecurityScheme: api.CardHTTPScheme{Scheme: "bearer", Description: schemeDescription}}
	// The JavaScript SDK says that it reads 1.0, and leaves a scheme that is in both spellings undecoded.
	if !strings.HasPrefix(reader, "1") || versions[0] != api.A2AVersion10 {
		card.URL, card.PreferredTransport, card.ProtocolVersion = endpoint, jsonRPC, topVersions[versions[len(versions)-1]]
		card.SupportsAuthenticatedExtendedCard = card.Capabilities.ExtendedAgentCard
		card.Capabilities.StateTransitionHistory = hasCapability(agent, "stateTransitionHistory")
		card.Security = []map[string][]string{{schemeName: {}}}
		scheme.Type, scheme.Scheme, scheme.Description = "http", "bearer", schemeDescription
	}
	card.SecuritySchemes = map[string]api.CardSecurityScheme{schemeName: scheme}
	return card
}

func orDefault(modes []string) []string {
	if len(modes) == 0 {
		return defaultModes
	}
	return modes
}

func hasCapability(agent *db.Agent, name string) bool {
	return slices.ContainsFunc(agent.Capabilities, func(label string) bool { return strings.EqualFold(label, name) })
}

func skills(agent *db.Agent, details upstream.Details) []api.CardSkill {
	skills := make([]api.CardSkill, len(agent.Skills))
	for i, skill := range agent.Skills {
		modes := details.SkillModes[skill.Name]
		skills[i] = api.CardSkill{
			ID: skill.ID, Name: skill.Name, Description: skill.Description, Tags: skill.Tags, Examples: skill.Examples,
			InputModes: modes.Input, OutputModes: modes.Output,
		}
	}
	return skills
}

func extensions(agent *db.Agent, details upstream.Details) []api.CardExtension {
	listed := details.Extensions
	for _, scheme := range agent.PaymentSchemes {
		payment := paymentExtensions[scheme.Type]
		if !slices.ContainsFunc(listed, func(e api.CardExtension) bool { return e.URI == payment.URI }) {
			listed = append(listed, payment)
		}
	}
	return listed
}
