package registry

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/upstream"
)

// The names in edited_fields that say where and how an agent is called.
const (
	urlField     = "url"
	versionField = "a2a_version"
)

// edit applies an owner's change, and a card if the change names a new one. It notes which fields are now the owner's.
func edit(agent *db.Agent, change api.AgentUpdate, card *upstream.Card) error {
	before := *agent
	if err := apply(agent, change); err != nil {
		return err
	}
	if card != nil {
		release(agent, urlField, versionField)
	}
	moved := !reflect.DeepEqual(before.URL, agent.URL)
	// A form sends every field back, so a value that stays the same is no edit, unless it is set against a new card.
	for name, field := range map[string]struct{ named, same bool }{
		"name":         {change.Name != nil, before.Name == agent.Name},
		"description":  {change.Description != nil, before.Description == agent.Description},
		"provider":     {change.Provider != nil, before.Provider == agent.Provider},
		"avatar_url":   {change.AvatarURL != nil, reflect.DeepEqual(before.AvatarURL, agent.AvatarURL)},
		"capabilities": {change.Capabilities != nil, slices.Equal(before.Capabilities, agent.Capabilities)},
		"skills":       {change.Skills != nil, reflect.DeepEqual(before.Skills, agent.Skills)},
		urlField:       {change.URL != nil, !moved},
	} {
		if field.named && (!field.same || card != nil) {
			keep(agent, name)
		}
	}
	switch {
	case change.A2AVersion != "" && change.A2AVersion != api.A2AVersionAuto:
		keep(agent, versionField)
		agent.ProtocolVersions = []string{string(change.A2AVersion)}
	case change.A2AVersion == api.A2AVersionAuto && IsVersionSet(agent), moved && !IsVersionSet(agent) && agent.CardURL == nil:
		release(agent, versionField)
		// The next health check finds the version out: it reads the card again, or asks the endpoint.
		agent.ProtocolVersions, agent.VersionsProbedAt, agent.CardEtag, agent.CardDigest = []string{}, nil, "", nil
	}
	if change.CardURL != nil && !isSet(change.CardURL) {
		agent.CardURL, agent.CardError = nil, ""
	}
	if moved {
		agent.URLV03 = nil
		if agent.OutboundOrigin != nil && (agent.URL == nil || upstream.Origin(*agent.URL) != *agent.OutboundOrigin) {
			upstream.EraseCredential(agent)
		}
	}
	if card != nil {
		return follow(agent, card)
	}
	return nil
}

// IsVersionSet reports whether the owner has said which version of A2A the agent speaks.
func IsVersionSet(agent *db.Agent) bool { return isEdited(agent, versionField) }

func isEdited(agent *db.Agent, field string) bool { return slices.Contains(agent.EditedFields, field) }

func keep(agent *db.Agent, field string) {
	agent.EditedFields = slices.Compact(slices.Sorted(slices.Values(append(agent.EditedFields, field))))
}

func release(agent *db.Agent, fields ...string) {
	agent.EditedFields = slices.DeleteFunc(agent.EditedFields, func(field string) bool { return slices.Contains(fields, field) })
}

// follow makes the card the agent's source: of its profile, its endpoints, and later refreshes.
func follow(agent *db.Agent, card *upstream.Card) error {
	agent.CardURL, agent.CardEtag, agent.CardDigest, agent.CardError = &card.URL, card.ETag, card.Digest, ""
	agent.URLV03, agent.Tenant, agent.TenantV03 = nil, "", ""
	var versions []string
	for i, found := range card.Interfaces {
		versions = append(versions, string(found.Version))
		if found.Version == api.A2AVersion10 {
			agent.Tenant = found.Tenant
		} else {
			agent.TenantV03 = found.Tenant
		}
		switch endpoint := found.URL.String(); {
		case isEdited(agent, urlField):
		case i == 0:
			agent.URL = &endpoint
		case endpoint != *agent.URL:
			agent.URLV03 = &endpoint
		}
	}
	if !IsVersionSet(agent) {
		agent.ProtocolVersions = versions
	}
	return Describe(agent, card)
}

// Describe fills an agent's profile in from a card, but for the fields that its owner has set.
func Describe(agent *db.Agent, card *upstream.Card) (err error) {
	change := api.AgentUpdate{
		Name:         unlessEdited(agent, "name", &card.Name),
		Description:  unlessEdited(agent, "description", &card.Description),
		Provider:     unlessEdited(agent, "provider", &card.Provider),
		AvatarURL:    unlessEdited(agent, "avatar_url", &card.IconURL),
		Capabilities: unlessEdited(agent, "capabilities", card.Capabilities),
		Skills:       unlessEdited(agent, "skills", card.Skills),
	}
	if agent.CardDetails, err = json.Marshal(card.Details); err != nil {
		return err
	}
	return apply(agent, change)
}

func unlessEdited[T any](agent *db.Agent, field string, value T) (unset T) {
	if isEdited(agent, field) {
		return unset
	}
	return value
}
