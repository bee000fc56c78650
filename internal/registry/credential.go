package registry

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/upstream"
)

var errNoEndpoint = fault.New(fault.Conflict, "no_url", "This agent uses the inbox, so there is nowhere to send a credential").
	WithHint("Set url with PUT /api/agents/{id} first.")

// OutboundAuth says where the credential of an agent that the actor controls goes, but never what it is.
func (s *Service) OutboundAuth(ctx context.Context, by actor.Actor, ref string) (api.OutboundAuth, error) {
	agent, err := s.Controlled(ctx, by, ref)
	if err == nil {
		agent, err = s.Load(ctx, agent.ID.String())
	}
	if err != nil {
		return api.OutboundAuth{}, err
	}
	return outboundAuth(agent), nil
}

// SetOutboundAuth stores the credential for the present origin of an agent that the actor controls.
func (s *Service) SetOutboundAuth(ctx context.Context, by actor.Actor, ref string, given api.NewOutboundAuth) (api.OutboundAuth, error) {
	known, err := s.toChange(ctx, by, ref)
	if err != nil {
		return api.OutboundAuth{}, err
	}
	credential, err := upstream.NewCredential("", given)
	if err != nil {
		return api.OutboundAuth{}, err
	}
	agent, err := s.change(ctx, known.ID, func(agent *db.Agent) error {
		if agent.URL == nil {
			return errNoEndpoint
		}
		credential.Seal(s.Secret, agent)
		return nil
	})
	return outboundAuth(agent), err
}

// DeleteOutboundAuth erases the credential of an agent that the actor controls, if it has one.
func (s *Service) DeleteOutboundAuth(ctx context.Context, by actor.Actor, ref string) error {
	known, err := s.toChange(ctx, by, ref)
	if err != nil {
		return err
	}
	_, err = s.change(ctx, known.ID, func(agent *db.Agent) error {
		upstream.EraseCredential(agent)
		return nil
	})
	return err
}

func outboundAuth(agent *db.Agent) api.OutboundAuth {
	return api.OutboundAuth{Configured: agent.OutboundSecret != nil, Header: agent.OutboundHeader, Origin: agent.OutboundOrigin}
}
