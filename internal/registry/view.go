package registry

import (
	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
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
	if by.Controls(row.ID) {
		agent.URL = row.URL
	}
	return agent
}

func delivery(row *db.Agent) api.Delivery {
	if row.URL == nil {
		return api.DeliveryPull
	}
	return api.DeliveryPush
}
