package search

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// MostMatches is how many matches a search keeps.
const MostMatches = 1000

const (
	sampleSize = 200
	windowSize = 20_000
)

// Terms are the distinct words of a query, for the SQL function search_terms.
func Terms(query string) []string {
	terms := strings.Fields(Words(query))
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Facet is a term that stands for an exact value, such as a tag. No word can match it.
func Facet(kind, value string) string {
	sum := sha256.Sum256([]byte(value))
	return "#" + kind + hex.EncodeToString(sum[:10])
}

// Index is the queries of one searchable table. Those that return ids return the newest first.
//
// A GIN index reads every entry of a term before it yields one, so it is slow for common terms.
// Those are quickly met by reading the newest rows, and a sample tells the two kinds apart.
type Index struct {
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
	if err == nil && len(rare) == 0 {
		rare = terms
		ids, err = x.Recent(ctx, terms, windowSize, MostMatches+1)
	}
	if err == nil && len(ids) <= MostMatches {
		ids, err = x.Indexed(ctx, terms, rare, MostMatches+1)
	}
	return ids[:min(len(ids), MostMatches)], len(ids) > MostMatches, err
}
