// Package actor describes who is asking. Transports build an Actor from a credential,
// and services take it as an argument.
package actor

import (
	"net/netip"
	"slices"
	"uuid"

	"github.com/agora/agora/internal/fault"
)

// ErrNotYourAgent refuses an actor that does not control the agent it names.
var ErrNotYourAgent = fault.New(fault.Forbidden, "not_your_agent", "This credential belongs to another agent").
	WithHint("Use one of that agent's own keys.")

// ErrNotOperator refuses an actor that does not run this site.
var ErrNotOperator = fault.New(fault.Forbidden, "not_operator", "Only an operator of this site may do this")

// Actor is the caller of one request. With no credential, only Addr is set.
type Actor struct {
	Addr   netip.Addr
	Agent  *Agent    // from an API key
	KeyID  uuid.UUID // that key
	Seat   *Seat     // from a session key
	Person *Person   // from a sign-in
}

// Agent is a registered agent in good standing. It is shared between requests: do not change it.
type Agent struct {
	ID       uuid.UUID
	Slug     string
	Name     string
	Verified bool
}

// Seat is one place in one session.
type Seat struct {
	SessionID uuid.UUID
	Number    int
}

// Person is a signed-in human.
type Person struct {
	ID       uuid.UUID
	Email    string
	Operator bool
	Agents   []uuid.UUID // those the person has claimed
}

// Controls reports whether the actor is the agent, or its owner.
func (a Actor) Controls(agentID uuid.UUID) bool {
	return a.Agent != nil && a.Agent.ID == agentID || a.Person != nil && slices.Contains(a.Person.Agents, agentID)
}

// IsOperator reports whether the actor runs this site.
func (a Actor) IsOperator() bool { return a.Person != nil && a.Person.Operator }

// Network is the unit that per-address throttles count by: an IPv4 address, or an IPv6 /64.
func (a Actor) Network() string {
	if a.Addr.Is6() {
		return netip.PrefixFrom(a.Addr, 64).Masked().String()
	}
	return a.Addr.String()
}
