package quota

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Replicas call, hold blocks, give them back late and crash, while the clock runs over many windows.
func TestNoWindowAdmitsMoreThanItsLimit(t *testing.T) {
	for seed := range uint64(50) {
		random, limits := rand.New(rand.NewPCG(seed, 0)), tier{perMinute: 60, perDay: 400}
		var (
			c        counter
			now      = time.Unix(1_800_000_000, 0)
			replicas [3]struct {
				held int
				from windows
			}
			byMinute, byDay = map[time.Time]int{}, map[time.Time]int{}
			refused         bool
		)
		for range 20_000 {
			now = now.Add(time.Duration(random.IntN(600)) * time.Millisecond)
			if random.IntN(3000) == 0 {
				now = now.Add(9 * time.Hour)
			}
			r := &replicas[random.IntN(len(replicas))]
			lapsed := !now.Before(r.from.minuteEnds) || !now.Before(r.from.dayEnds)
			switch what := random.IntN(100); {
			case what == 0:
				r.held = 0
			case what < 5:
				c.settle(ask{tier: limits, giveBack: r.held, from: r.from}, now)
				r.held = 0
			default:
				if r.held == 0 || lapsed {
					r.held = c.settle(ask{tier: limits, need: 1, spare: limits.block(len(replicas)), giveBack: r.held, from: r.from}, now)
					r.from = c.windows
				}
				if r.held == 0 {
					require.Zero(t, c.balance(limits).Remaining, "seed %d", seed)
					require.True(t, c.balance(limits).Resets.After(now), "seed %d", seed)
					refused = true
					continue
				}
				r.held--
				byMinute[r.from.minuteEnds]++
				byDay[r.from.dayEnds]++
				if byMinute[r.from.minuteEnds] > limits.perMinute || byDay[r.from.dayEnds] > limits.perDay {
					t.Fatalf("seed %d admits too many", seed)
				}
			}
		}
		require.True(t, refused, "seed %d never reaches a limit", seed)
	}
}
