// Package e2e tests Agora as its users meet it: through the generated client, on a real server and database.
package e2e

import (
	"os"
	"testing"

	"github.com/agora/agora/internal/apitest"
)

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }
