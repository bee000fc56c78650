package app

import (
	"context"
	"errors"
	"log/slog"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/postgres"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
)

// Admin is an operator's access to the database, whether or not a server runs on it.
type Admin struct {
	Store    *store.Store
	registry *registry.Service
}

// Administer opens the database for the length of do.
func Administer(ctx context.Context, database Database, log *slog.Logger, do func(*Admin) error) (err error) {
	url, release, err := database.reach(ctx, log, postgres.Attach)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	st, err := store.Open(ctx, url, log)
	if err != nil {
		return err
	}
	defer st.Close()
	return do(&Admin{Store: st, registry: registry.New(registry.Deps{Store: st, Guard: outbound.NewGuard(outbound.Policy{})})})
}

// SetStanding verifies or suspends an agent, or undoes either.
func (a *Admin) SetStanding(ctx context.Context, ref string, standing registry.Standing) error {
	_, err := a.registry.SetStanding(ctx, actor.Actor{Person: &actor.Person{Operator: true}}, ref, standing)
	return err
}

// NewKey adds a key to an agent, however many it has.
func (a *Admin) NewKey(ctx context.Context, ref string) (key string, err error) {
	agent, err := a.registry.Load(ctx, ref)
	if err != nil {
		return "", err
	}
	err = a.Store.Tx(ctx, func(tx *store.Tx) error {
		created, err := keys.Issue(ctx, tx, agent.ID, "from an operator")
		key = created.Key
		return err
	})
	return key, err
}
