package httpapi

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestUnreadRepliesStayBoundedAndTheOldestGivesWay(t *testing.T) {
	type reply struct {
		bytes     int
		done      func()
		cut, over bool
	}
	var o overflow
	var replies []*reply
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		r := &reply{bytes: 1 + random.IntN(8<<20)}
		r.done = o.admit(r.bytes, func(patience time.Duration) {
			require.False(t, r.over, "the connection may be serving its next request")
			r.cut = patience == 0
		})
		require.False(t, r.cut)
		replies = append(replies, r)
		if other := replies[max(len(replies)-1-random.IntN(30), 0)]; !other.over {
			other.done()
			other.over = true
		}
		held := 0
		for _, each := range replies {
			if each.cut {
				require.Zero(t, held, "an older reply was spared")
			} else if !each.over {
				held += each.bytes
			}
		}
		require.Equal(t, held, o.bytes)
		require.LessOrEqual(t, held, overflowBytes)
	}
}
