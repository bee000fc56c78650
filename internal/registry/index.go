package registry

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/search"
	"github.com/agora/agora/internal/store"
)

// The kinds of facet in an agent's search document.
const (
	nameFacet     = "n"
	providerFacet = "p"
	tagFacet      = "t"
)

// index makes the agent findable by its present words.
func index(ctx context.Context, tx *store.Tx, agent *db.Agent) error {
	return tx.AgentSearchIndex(ctx, SearchEntry(agent))
}

// SearchEntry is what an agent is found by.
func SearchEntry(agent *db.Agent) db.AgentSearchIndexParams {
	facets := append(search.PartFacets(providerFacet, search.Fold(agent.Provider)),
		search.Facet(nameFacet, search.Words(agent.Name)), search.Facet(nameFacet, search.Words(agent.Slug)))
	var skillTexts []string
	otherTexts := []string{agent.Description, agent.Provider}
	for _, skill := range agent.Skills {
		skillTexts = append(append(skillTexts, skill.Name), skill.Tags...)
		otherTexts = append(otherTexts, skill.Description)
		for _, tag := range skill.Tags {
			facets = append(facets, search.Facet(tagFacet, search.Fold(tag)))
		}
	}
	return db.AgentSearchIndexParams{
		AgentID: agent.ID, Facets: facets,
		NameWords: indexedWords(agent.Name, agent.Slug), SkillWords: indexedWords(skillTexts...), OtherWords: indexedWords(otherTexts...),
	}
}

// newRanking turns a query into the terms of SearchEntry. With no Terms, it filters nothing.
func newRanking(q, skill, provider string) db.AgentSearchRankParams {
	words := search.Words(q)
	ranking := db.AgentSearchRankParams{Words: words, Terms: search.Terms(q), Exact: search.Facet(nameFacet, words), Before: uuid.Max()}
	if tag := search.Fold(skill); tag != "" {
		ranking.Terms = append(ranking.Terms, search.Facet(tagFacet, tag))
	}
	if part := search.Fold(provider); part != "" {
		ranking.Terms = append(ranking.Terms, search.PartFacet(providerFacet, part))
	}
	return ranking
}

// indexedWords stops well short of the 1 MB that a tsvector can hold.
func indexedWords(texts ...string) string {
	const most = 20_000
	words := []rune(search.Words(texts...))
	return string(words[:min(len(words), most)])
}
