package search

import (
	"context"
	"slices"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatchesAreTheSameWhateverTheSampleSays(t *testing.T) {
	for name, c := range map[string]struct {
		rare                  []string
		rows, recent, overall int
		usesIndex             bool
	}{
		"a rare term":                         {rare: []string{"b"}, rows: 10 * windowSize, recent: 1, overall: 7, usesIndex: true},
		"a term that was common only of old":  {rare: []string{"b"}, rows: 10 * windowSize, overall: 5 * MostMatches, usesIndex: true},
		"common terms":                        {rows: 10 * windowSize, recent: MostMatches + 1, overall: 5 * MostMatches},
		"common terms that are seldom paired": {rows: 10 * windowSize, recent: 3, overall: MostMatches, usesIndex: true},
		"a table that fits the window":        {rows: windowSize, recent: 3, overall: 3},
	} {
		t.Run(name, func(t *testing.T) {
			all, usedIndex := slices.Repeat([]uuid.UUID{uuid.Max()}, c.overall), false
			ids, more, err := Index{
				Rows:      c.rows,
				RareTerms: func(context.Context, []string, int) ([]string, error) { return c.rare, nil },
				Recent: func(_ context.Context, _ []string, _, most int) ([]uuid.UUID, error) {
					return all[:min(c.recent, most)], nil
				},
				Indexed: func(_ context.Context, _, _ []string, most int) ([]uuid.UUID, error) {
					usedIndex = true
					return all[:min(c.overall, most)], nil
				},
			}.Matches(t.Context(), []string{"a", "b"})
			require.NoError(t, err)
			assert.Len(t, ids, min(c.overall, MostMatches))
			assert.Equal(t, c.overall > MostMatches, more)
			assert.Equal(t, c.usesIndex, usedIndex)
		})
	}
}
