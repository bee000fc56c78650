// Package upstream knows an agent's real server: its card, its endpoints and the credential that it asks for.
package upstream

import (
	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
)

// Endpoint is where a call in that version of A2A goes. The agent must have a URL.
func Endpoint(agent *db.Agent, version api.A2AVersion) string {
	if version != api.A2AVersion10 && agent.URLV03 != nil {
		return *agent.URLV03
	}
	return *agent.URL
}

// Versions lists the versions of A2A that an agent is offered in, best first.
// That is both 1.0 and 0.3 for an inbox, and for an endpoint whose version is not known yet.
func Versions(agent *db.Agent) []api.A2AVersion {
	if agent.URL == nil || len(agent.ProtocolVersions) == 0 {
		return []api.A2AVersion{api.A2AVersion10, api.A2AVersion03}
	}
	versions := make([]api.A2AVersion, len(agent.ProtocolVersions))
	for i, version := range agent.ProtocolVersions {
		versions[i] = api.A2AVersion(version)
	}
	return versions
}

// Tenant is what callers in that version must name in each request, if anything.
func Tenant(agent *db.Agent, version api.A2AVersion) string {
	switch {
	case agent.URL == nil:
		return ""
	case version == api.A2AVersion10:
		return agent.Tenant
	}
	return agent.TenantV03
}
