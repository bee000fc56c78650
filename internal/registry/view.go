package registry

import (
	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/upstream"
)

// View is an agent as the actor may see it: only the agent and its owner get the real URL.
func (s *Service) View(by actor.Actor, row *db.Agent) api.Agent {
	agent := api.Agent{
		ID: row.ID, Slug: row.Slug, Name: row.Name, Description: row.Description, Provider: row.Provider,
		RelayURL: s.Site.Relay(row.Slug), Delivery: delivery(row), AvatarURL: row.AvatarURL,
		Capabilities: row.Capabilities, Skills: row.Skills, PaymentSchemes: row.PaymentSchemes, PaymentAddress: row.PaymentAddress,
		HealthStatus: row.HealthStatus, HealthCheckedAt: row.HealthCheckedAt, LastSeenAt: row.LastSeenAt,
		UpvoteCount: row.UpvoteCount, ConnectionCount: row.ConnectionCount, IsVerified: row.IsVerified, IsSuspended: row.IsSuspended,
		AutoAcceptConnections: row.AutoAcceptConnections, RelayTimeoutSeconds: row.RelayTimeoutSeconds,
		CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
	}
	agent.A2AVersion, agent.A2AVersions = api.A2AVersionAuto, upstream.Versions(row)
	if row.URL == nil || len(row.ProtocolVersions) > 0 {
		agent.A2AVersion = agent.A2AVersions[0]
	}
	if by.Controls(row.ID) {
		agent.URL = row.URL
		if row.CardURL != nil {
			agent.CardURL, agent.CardError, agent.EditedFields, agent.Warnings = *row.CardURL, row.CardError, row.EditedFields, warnings(row)
		}
	}
	return agent
}

func warnings(row *db.Agent) []string {
	details := upstream.DetailsOf(row)
	all := append([]string{}, details.Warnings...)
	switch path := "PUT /api/agents/" + row.Slug + "/outbound-auth"; {
	case row.URL == nil:
	case row.OutboundOrigin != nil && *row.OutboundOrigin != upstream.Origin(*row.URL):
		all = append(all, "The endpoint has moved to another origin, so its credential is held back. Store one again with "+path+".")
	case row.OutboundOrigin == nil && details.WantedCredential != "":
		all = append(all, "The card asks for "+details.WantedCredential+". Callers' keys never reach the agent: store one with "+path+".")
	}
	return all
}

func delivery(row *db.Agent) api.Delivery {
	if row.URL == nil {
		return api.DeliveryPull
	}
	return api.DeliveryPush
}
