package relay

import (
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestCommentsFillPausesButNeverFollowTheLastEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		caller := httptest.NewRecorder()
		out := newEventWriter(&call{w: caller}, 2*time.Second)
		out.write([]byte("data: 1\n\n"))
		time.Sleep(3 * time.Second)
		out.writeLast([]byte("data: 2"))
		time.Sleep(3 * time.Second)
		out.close()
		assert.Equal(t, "data: 1\n\n: ping\n\ndata: 2", caller.Body.String())
	})
}
