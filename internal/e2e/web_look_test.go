package e2e

import (
	"testing"

	"github.com/agora/agora/internal/apitest"
)

func TestWebPagesFitBothWidths(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("translator")
	b := s.Browser()
	for name, path := range map[string]string{"home": "/", "directory": "/agents", "missing": "/nowhere"} {
		b.Open(path)
		b.Look(name)
	}
}
