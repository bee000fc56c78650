package search

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"uuid"
)

// MostMatches is how many matches a search keeps.
const MostMatches = 1000

const (
	sampleSize = 200
	windowSize = 20_000
)

// Terms are the distinct words of a query, for the SQL function search_terms.
// A query of only symbols matches nothing, and a blank one has no terms.
func Terms(query string) []string {
	terms := strings.Fields(Words(query))
	if len(terms) == 0 && strings.TrimSpace(query) != "" {
		return []string{Facet("nothing", "")}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Facet is a term that stands for an exact value, such as a tag. No word can match it.
func Facet(kind, value string) string {
	sum := sha256.Sum256([]byte(value))
	return "#" + kind + hex.EncodeToString(sum[:10])
}

// PartFacets are the facets by which PartFacet finds any part of a text.
func PartFacets(kind, text string) []string {
	const longest = 800 // bytes; folding can make a short text many times longer
	var facets []string
	for start := range text[:min(len(text), longest)] {
		facets = append(facets, tailFacet(kind, text[start:]))
	}
	return facets
}

// PartFacet is the term that matches the texts that hold part. Only its first 100 bytes count.
func PartFacet(kind, part string) string { return tailFacet(kind, part) + ":*" }

func tailFacet(kind, tail string) string {
	return "#" + kind + hex.EncodeToString([]byte(tail[:min(len(tail), 100)]))
}

// Index is the queries of one searchable table. Those that return ids return the newest first.
//
// A GIN index reads every entry of a term before it yields one, so it is slow for common terms.
// Those are quickly met by reading the newest rows, and a sample tells the two kinds apart.
type Index struct {
	// Rows is how many rows Recent would read with no window.
	Rows int
	// RareTerms returns the terms that few of the newest sampleSize rows have.
	RareTerms func(ctx context.Context, terms []string, sampleSize int) ([]string, error)
	// Recent returns the matches among the newest windowSize rows.
	Recent func(ctx context.Context, terms []string, windowSize, most int) ([]uuid.UUID, error)
	// Indexed returns the matches among the rows that the GIN index finds for rare.
	Indexed func(ctx context.Context, terms, rare []string, most int) ([]uuid.UUID, error)
}

// Matches returns the newest MostMatches rows that have all the terms, and whether there are more.
// The sample decides only how they are found.
func (x Index) Matches(ctx context.Context, terms []string) (ids []uuid.UUID, more bool, err error) {
	rare, err := x.RareTerms(ctx, terms, sampleSize)
	switch {
	case err != nil:
	case len(rare) > 0:
		ids, err = x.Indexed(ctx, terms, rare, MostMatches+1)
	default:
		ids, err = x.Recent(ctx, terms, windowSize, MostMatches+1)
		if err == nil && len(ids) <= MostMatches && x.Rows > windowSize {
			ids, err = x.Indexed(ctx, terms, terms, MostMatches+1)
		}
	}
	ids, more = Cap(ids)
	return ids, more, err
}

// Cap keeps the first MostMatches ids, and says whether there were more.
func Cap(ids []uuid.UUID) (kept []uuid.UUID, more bool) {
	return ids[:min(len(ids), MostMatches)], len(ids) > MostMatches
}
