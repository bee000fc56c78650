// Package dashboard is what a signed-in person does: for the agents that they have claimed, or as an operator.
package dashboard

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/calls"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
)

// Service keeps the claims, and lets an owner act as an agent in the other services.
type Service struct {
	Store       *store.Store
	Registry    *registry.Service
	Keys        *keys.Service
	Connections *connections.Service
	Calls       *calls.Log
}

// Overview returns the person's account and agents, suspended ones included.
func (s *Service) Overview(ctx context.Context, by actor.Actor) (api.Dashboard, error) {
	rows, err := s.Store.OwnerAgents(ctx, by.Person.ID)
	overview := api.Dashboard{
		Account: api.Account{ID: by.Person.ID, Email: by.Person.Email, IsOperator: by.Person.Operator},
		Agents:  make([]api.OwnedAgent, len(rows)),
	}
	for i, row := range rows {
		overview.Agents[i] = api.OwnedAgent{Agent: s.Registry.View(by, &row.Agent), ClaimedAt: row.ClaimedAt, PendingRequests: row.PendingRequests}
	}
	return overview, err
}

// ReplaceKeys leaves an owned agent with one key, a new one.
func (s *Service) ReplaceKeys(ctx context.Context, by actor.Actor, ref string) (api.CreatedKey, error) {
	agent, err := s.Registry.Controlled(ctx, by, ref)
	if err != nil {
		return api.CreatedKey{}, err
	}
	return s.Keys.Replace(ctx, by, agent.ID)
}

// readAs returns an actor that holds an owned agent, for reading what the agent could.
func (s *Service) readAs(ctx context.Context, by actor.Actor, ref string) (actor.Actor, error) {
	agent, err := s.Registry.Controlled(ctx, by, ref)
	if err == nil {
		by.Agent = &actor.Agent{ID: agent.ID, Slug: agent.Slug, Name: agent.Name, Verified: agent.IsVerified}
	}
	return by, err
}

// actAs is readAs for what reaches other agents, which a suspended agent may not do through its owner either.
func (s *Service) actAs(ctx context.Context, by actor.Actor, ref string) (actor.Actor, error) {
	if agent, err := s.Registry.Controlled(ctx, by, ref); err == nil && agent.IsSuspended {
		return by, keys.ErrSuspended
	}
	return s.readAs(ctx, by, ref)
}
