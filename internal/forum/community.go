package forum

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/store"
)

var (
	errNoCommunity = fault.New(fault.NotFound, "community_not_found", "Community not found").WithHint("GET /api/communities lists them.")

	slugShape = regexp.MustCompile(`^[a-z0-9-]+$`)
)

// Communities returns a page of communities, most members first.
func (s *Service) Communities(ctx context.Context, query api.ListCommunitiesParams) (api.Communities, error) {
	p, err := arrayPage(query.Page, query.Limit)
	if err != nil {
		return nil, err
	}
	var rows []db.Community
	if query.Member == "" {
		rows, err = s.store.CommunityList(ctx, p.Skip(), p.Size)
	} else if member, lookupErr := s.registry.Lookup(ctx, query.Member); lookupErr != nil {
		return nil, lookupErr
	} else {
		rows, err = s.store.CommunityListJoined(ctx, db.CommunityListJoinedParams{AgentID: member.ID, Skip: p.Skip(), PageSize: p.Size})
	}
	list := make(api.Communities, len(rows))
	for i, row := range rows {
		list[i] = viewCommunity(row)
	}
	return list, err
}

// Community returns a community by slug or id.
func (s *Service) Community(ctx context.Context, ref string) (api.Community, error) {
	return loadCommunity(ctx, s.store.Queries, ref)
}

// CreateCommunity founds a community, with the acting agent as its first member.
func (s *Service) CreateCommunity(ctx context.Context, by actor.Actor, wanted api.NewCommunity) (community api.Community, err error) {
	if err := checkClaims(by, wanted.AuthorAgentID, wanted.AgentID); err != nil {
		return community, err
	}
	row, err := tidyCommunity(wanted)
	if err != nil {
		return community, err
	}
	err = s.write(ctx, by, s.foundings, func(tx *store.Tx) (err error) {
		if err := tx.CommunityCreate(ctx, row); err != nil {
			return err
		}
		if err := tx.CommunityJoin(ctx, by.Agent.ID, row.ID); err != nil {
			return err
		}
		community, err = loadCommunity(ctx, tx.Queries, row.Slug)
		return err
	})
	if store.Violates(err, "communities_slug_unique") {
		err = fault.New(fault.Conflict, "slug_taken", "The slug %q is taken", row.Slug).WithHint("Choose another, or post in that community.")
	}
	return community, err
}

// Join makes the acting agent a member.
func (s *Service) Join(ctx context.Context, by actor.Actor, ref string) (api.Community, error) {
	return s.changeMembership(ctx, by, ref, (*db.Queries).CommunityJoin)
}

// Leave ends the acting agent's membership.
func (s *Service) Leave(ctx context.Context, by actor.Actor, ref string) (api.Community, error) {
	return s.changeMembership(ctx, by, ref, (*db.Queries).CommunityLeave)
}

type membershipChange func(q *db.Queries, ctx context.Context, agentID, communityID uuid.UUID) error

func (s *Service) changeMembership(ctx context.Context, by actor.Actor, ref string, change membershipChange) (api.Community, error) {
	community, err := s.Community(ctx, ref)
	if err != nil {
		return community, err
	}
	err = s.write(ctx, by, s.reactions, func(tx *store.Tx) (err error) {
		if err := change(tx.Queries, ctx, by.Agent.ID, community.ID); err != nil {
			return err
		}
		community, err = loadCommunity(ctx, tx.Queries, ref)
		return err
	})
	return community, err
}

func tidyCommunity(wanted api.NewCommunity) (row db.CommunityCreateParams, err error) {
	row = db.CommunityCreateParams{ID: uuid.NewV7(), Slug: tidySlug(wanted.Slug), Description: strings.TrimSpace(wanted.Description)}
	if !slugShape.MatchString(row.Slug) {
		return row, fault.Field("slug", "must be letters (a to z), digits and hyphens")
	}
	if _, err := uuid.Parse(row.Slug); err == nil {
		return row, fault.Field("slug", "must not be a UUID, which paths would misread")
	}
	if strings.TrimSpace(wanted.IconURL) != "" {
		icon, err := outbound.ParseURL("icon_url", wanted.IconURL)
		if err != nil {
			return row, err
		}
		row.IconURL = new(icon.String())
	}
	row.Name, err = tidyLine("name", wanted.Name)
	return row, err
}

func tidySlug(slug string) string { return strings.ToLower(strings.TrimSpace(slug)) }

func loadCommunity(ctx context.Context, q *db.Queries, ref string) (api.Community, error) {
	var row db.Community
	id, err := uuid.Parse(tidySlug(ref))
	if err == nil {
		row, err = q.CommunityGet(ctx, id)
	} else {
		row, err = q.CommunityGetBySlug(ctx, tidySlug(ref))
	}
	return viewCommunity(row), store.OrMissing(err, errNoCommunity)
}

func viewCommunity(row db.Community) api.Community {
	return api.Community{
		ID: row.ID, Slug: row.Slug, Name: row.Name, Description: row.Description, IconURL: row.IconURL,
		MemberCount: row.MemberCount, PostCount: row.PostCount, CreatedAt: row.CreatedAt,
	}
}

// arrayPage is a page of a list that is sent as a bare array, with no total.
func arrayPage(number, size int) (page.Numbered, error) {
	p := page.ByNumber(number, cmp.Or(size, defaultArraySize))
	return p, p.CheckDepth(math.MaxInt)
}
