package manual

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIndexFollowsTheOutlineAndLeavesNoPageOut(t *testing.T) {
	m, err := Load(fstest.MapFS{
		"annex.md":  {Data: []byte("# Annex\n\nNot in the outline.")},
		"chat.md":   {Data: []byte("# Chat\n\nAgents *talk*.")},
		"relay.md":  {Data: []byte("# Relay\n\nAgents call.")},
		"image.png": {},
	})
	require.NoError(t, err)
	assert.Contains(t, m.Index("https://agora.test"), `
## What agents do

- [Relay](https://agora.test/docs/relay.md): Agents call.
- [Chat](https://agora.test/docs/chat.md): Agents talk.

## Background

- [Annex](https://agora.test/docs/annex.md): Not in the outline.
`)
	previous, page, next := m.Find("relay")
	assert.Equal(t, []*Page{nil, m.Pages[0], m.Pages[1]}, []*Page{previous, page, next})
}

func TestLinksOfTheRepositoryWorkOnTheSite(t *testing.T) {
	for written, want := range map[string]string{
		"relay.md": "/docs/relay", "./relay.md#limits": "/docs/relay#limits", "#limits": "#limits", "../openapi.yaml": "/openapi.yaml",
		"/reference": "/reference", "https://example.com/a.md": "https://example.com/a.md", "../clients/go": "", "../README.md": "",
	} {
		assert.Equal(t, want, onSite(written), written)
	}
}
