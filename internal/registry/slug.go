package registry

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/search"
	"github.com/agora/agora/internal/store"
)

const (
	slugSuffixLength = 8
	maxSlugStem      = 50 - 1 - slugSuffixLength
)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

var slugShape = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,48}[a-z0-9]$`)

func checkSlug(slug string) error {
	if !slugShape.MatchString(slug) {
		return fault.Field("slug", "must be 3 to 50 letters (a to z), digits and inner hyphens")
	}
	if _, isID := parseID(slug); isID || slug == "find" {
		return fault.Field("slug", "must not be a UUID or the word \"find\", which paths would misread")
	}
	return nil
}

// slugsFor lists the slugs for an agent whose owner chose none: its name, then its name with the end of its id.
func slugsFor(agent *db.Agent) []string {
	stem := strings.Trim(notInSlug.ReplaceAllString(search.Fold(agent.Name), "-"), "-")
	stem = strings.TrimRight(stem[:min(len(stem), maxSlugStem)], "-")
	id := agent.ID.String()
	suffix := "-" + id[len(id)-slugSuffixLength:]
	if checkSlug(stem) != nil {
		return []string{cmp.Or(stem, "agent") + suffix}
	}
	return []string{stem, stem + suffix}
}

// reserve creates the agent's row under the first of the slugs that is free.
func reserve(ctx context.Context, tx *store.Tx, agent *db.Agent, slugs []string) error {
	for _, slug := range slugs {
		if created, err := tx.AgentReserve(ctx, agent.ID, slug); created > 0 || err != nil {
			return err
		}
	}
	return fault.Field("slug", "%q is taken", slugs[0]).WithCode(fault.Conflict, "slug_taken").WithHint("Choose another slug.")
}
