package inbox

import (
	"fmt"
	"slices"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
)

func TestAStreamBuildsTheResultWhicheverVersionsItSkips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		task := db.InboxTask{State: api.TaskWorking, Attempt: 1}
		seen, steps := task, rapid.IntRange(1, 20).Draw(t, "steps")
		var built a2a.ContentParts
		for step := 1; step <= steps; step++ {
			if step < steps && rapid.Bool().Draw(t, "handed out again") {
				task.Attempt, task.Result = task.Attempt+1, nil
			} else {
				task.Result = append(slices.Clone(task.Result), fmt.Sprintf(`[{"text":"%d"}]`, step))
			}
			if step < steps && rapid.Bool().Draw(t, "skipped") {
				continue
			}
			events, err := updates(&seen, &task)
			require.NoError(t, err)
			for _, event := range events {
				update := event.(*a2a.TaskArtifactUpdateEvent)
				if !update.Append {
					built = nil
				}
				built = append(built, update.Artifact.Parts...)
			}
			seen = task
		}
		whole, err := resultOf(&task, 0)
		require.NoError(t, err)
		require.Equal(t, whole.Parts, built)
	})
}
