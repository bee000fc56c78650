package bounded

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAWeighedMapHoldsFewerHeavyEntries(t *testing.T) {
	m := NewWeighed[int](1000, func(value any) int { return value.(int) })
	for key := range 500 {
		m.Set(strconv.Itoa(key), 100)
	}
	assert.Eventually(t, func() bool {
		held := 0
		for key := range 500 {
			weight, _ := m.Get(strconv.Itoa(key))
			held += weight
		}
		return held > 0 && held <= 1000
	}, 10*time.Second, time.Millisecond, "entries are evicted in the background")
}
