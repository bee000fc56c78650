package apitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var programDir string

var buildProgram = sync.OnceValues(func() (path string, err error) {
	if programDir, err = os.MkdirTemp("", "agora-program-"); err != nil {
		return "", err
	}
	path = filepath.Join(programDir, "agora")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-pgo=off", "-ldflags=-w", "-o", path, "github.com/agora/agora/cmd/agora").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// Program is the path of the agora command, built once for all tests.
func Program(t testing.TB) string {
	t.Helper()
	path, err := buildProgram()
	require.NoError(t, err)
	return path
}

func removeProgram() { _ = os.RemoveAll(programDir) }
