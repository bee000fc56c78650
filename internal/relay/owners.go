package relay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/agora/agora/internal/batch"
	"github.com/agora/agora/internal/bounded"
	"github.com/agora/agora/internal/store"
)

const (
	ownerRetention  = 30 * 24 * time.Hour
	ownerCachedFor  = time.Hour // then the next reply renews the record
	cachedOwners    = 100_000
	claimsPerCommit = 1000
)

// Owners records which caller each task and context belongs to. An owner never changes, so its cache needs no feed.
type Owners struct {
	store  *store.Store
	known  bounded.Map[uuid.UUID]
	claims *batch.Group[*claim]
}

type claim struct {
	caller uuid.UUID
	keys   []uuid.UUID
	owners map[uuid.UUID]uuid.UUID // of the whole batch, once it is written
}

// NewOwners returns the record.
func NewOwners(st *store.Store) *Owners {
	o := &Owners{store: st, known: bounded.New[uuid.UUID](cachedOwners, ownerCachedFor)}
	o.claims = batch.NewGroup(claimsPerCommit, o.write)
	return o
}

func taskKey(target uuid.UUID, id string) uuid.UUID { return ownerKey(target, 't', id) }

// A caller may choose a context's id, so spellings that an agent could take for one id share a key.
func contextKey(target uuid.UUID, id string) uuid.UUID {
	id = strings.ToLower(strings.TrimSpace(id))
	if asUUID, err := uuid.Parse(id); err == nil {
		id = string(asUUID[:])
	}
	return ownerKey(target, 'c', id)
}

func ownerKey(target uuid.UUID, kind byte, id string) uuid.UUID {
	sum := sha256.Sum256(append(append(append(make([]byte, 0, 96), target[:]...), kind), id...))
	return uuid.UUID(sum[:])
}

// lookUp returns each key's owner, or uuid.Nil().
func (o *Owners) lookUp(ctx context.Context, keys []uuid.UUID) ([]uuid.UUID, error) {
	owners, missing := o.cached(keys)
	if missing == nil {
		return owners, nil
	}
	rows, err := o.store.TaskOwnerList(ctx, missing)
	found := make(map[uuid.UUID]uuid.UUID, len(rows))
	for _, row := range rows {
		found[row.Key] = row.CallerID
	}
	return fillIn(owners, keys, found), err
}

// claim gives the caller the keys that have no owner, durably, and returns each key's owner.
func (o *Owners) claim(ctx context.Context, caller uuid.UUID, keys []uuid.UUID) ([]uuid.UUID, error) {
	owners, missing := o.cached(keys)
	if missing == nil {
		return owners, nil
	}
	c := &claim{caller: caller, keys: missing}
	if err := o.claims.Do(ctx, c); err != nil {
		return nil, err
	}
	return fillIn(owners, keys, c.owners), nil
}

func (o *Owners) cached(keys []uuid.UUID) (owners, missing []uuid.UUID) {
	owners = make([]uuid.UUID, len(keys))
	for i, key := range keys {
		var ok bool
		if owners[i], ok = o.known.Get(string(key[:])); !ok {
			missing = append(missing, key)
		}
	}
	return owners, missing
}

func fillIn(owners, keys []uuid.UUID, found map[uuid.UUID]uuid.UUID) []uuid.UUID {
	for i, key := range keys {
		if owner, ok := found[key]; ok {
			owners[i] = owner
		}
	}
	return owners
}

func (o *Owners) write(ctx context.Context, claims []*claim) error {
	owners := make(map[uuid.UUID]uuid.UUID, 2*len(claims))
	for _, c := range slices.Backward(claims) { // so that the first claim wins
		c.owners = owners
		for _, key := range c.keys {
			owners[key] = c.caller
		}
	}
	// Sorted, so that replicas cannot deadlock.
	keys := slices.SortedFunc(maps.Keys(owners), func(a, b uuid.UUID) int { return bytes.Compare(a[:], b[:]) })
	callers := make([]uuid.UUID, len(keys))
	rows, err := o.store.TaskOwnerClaim(ctx, keys, fillIn(callers, keys, owners))
	for _, row := range rows {
		owners[row.Key] = row.CallerID
		o.known.Set(string(row.Key[:]), row.CallerID)
	}
	return err
}

// Prune removes the records that are past their retention.
func (o *Owners) Prune(ctx context.Context) error {
	return store.InBatches(func(most int) (int64, error) { return o.store.TaskOwnerPrune(ctx, ownerRetention, most) })
}
