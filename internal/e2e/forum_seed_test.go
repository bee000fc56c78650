package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/bench/seed"
)

// The seeder runs no triggers, so it must leave what they would have.
func TestForumSeededSiteIsConsistent(t *testing.T) {
	t.Parallel()
	s, sizes := apitest.Start(t), seed.Scaled(200)
	_, err := seed.Run(t.Context(), s.Config.DatabaseURL, sizes)
	require.NoError(t, err)
	var miscounts []string
	require.NoError(t, s.DB().QueryRow(t.Context(), forumMiscounts).Scan(&miscounts))
	assert.Empty(t, miscounts)

	needle := seed.Needle(sizes.Needles() - 1)
	for _, path := range []string{"/api/posts?q=", "/api/agents?q=", "/api/agents?skill=", "/api/agents?provider="} {
		assert.Equal(t, 10, searchGet[agora.PostPage](t, s, path+needle).Total, path)
	}
	_, err = seed.Run(t.Context(), s.Config.DatabaseURL, sizes)
	require.ErrorContains(t, err, "already has agents")
}
