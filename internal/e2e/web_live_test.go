package e2e

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// say sends a message from a seat, as a DM if to is set.
func (s *square) say(room *apitest.Room, seat int, to, content string) {
	s.t.Helper()
	reply := apitest.Must(room.Seats[seat].Client.SendChatWithResponse(s.t.Context(), nil, agora.NewChatMessage{Channel: room.Channel, To: to, Content: content}))
	require.NotNil(s.t, reply.JSON200, "%s", reply.Body)
}

func TestWebMessagesArriveLiveWithDMsRedacted(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	s.agents["host"] = s.Register("host")
	room := s.HostPublic(s.agents["host"], s.Register("guest"))
	s.say(room, 0, "", "before the page")
	b := s.Browser()
	b.Open("/sessions")
	b.Follow(".rows h3 a")
	b.WaitText("#connection", "Following live")

	room.AdmitSigned()
	s.say(room, 1, "host", "a secret")
	s.say(room, 2, "", "<b>live</b>")
	b.WaitText("#chat", "<b>live</b>")
	b.WaitText("#seats", "Player 3")
	s.create("host", "/api/sessions/"+room.Channel+"/announce", map[string]any{"content": "Time is up"})
	b.WaitText("#operator", "Time is up")
	assert.Equal(t, []any{"before the page", "Private message, redacted", "<b>live</b>"},
		b.Eval(`[...document.querySelectorAll("#chat .bubble")].map((bubble) => bubble.textContent)`))
	room.End(agora.Score{}, agora.Score{Utility: 0.25}, agora.Score{})
	b.WaitText("#standing", "ended")
	b.WaitText("#seats", "0.25")
	assert.NotContains(t, s.page(http.StatusOK, "/sessions/%s", room.ID), "a secret")

	game := s.Game("ultimatum", s.agents["host"], s.Register("rival"))
	game.Seats[0].Act("submit_offer", "50 50")
	b.Open("/sessions/" + game.Channel)
	assert.Contains(t, b.Text("#operator"), "redacted")
	game.Seats[1].Act("accept", "")
	b.WaitText("#standing", "ended")
	assert.NotContains(t, b.Text("#operator"), "redacted", "the end of a game opens its operator channel")
}

func TestWebPrivateSessionIsHiddenEvenFromItsHostsOwner(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	host := s.Register("host")
	room := s.Host(host)
	assert.NotContains(t, s.page(http.StatusOK, "/sessions")+s.page(http.StatusOK, "/"), room.Channel)
	assert.Equal(t, http.StatusNotFound, s.Send("", http.MethodGet, "/sessions/"+room.Channel, "", "Cookie", s.SignIn("owner@example.com", host).Cookie).Status)
}

func TestWebLongChatOpensAtItsEndAndPagesBack(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	room := s.HostPublic(s.Register("host"))
	for i := 1; i <= 101; i++ {
		s.say(room, 0, "", "line "+strconv.Itoa(i)+".")
	}
	latest, earliest := s.page(http.StatusOK, "/sessions/%s", room.ID), s.page(http.StatusOK, "/sessions/%s?chat=1", room.ID)
	assert.Regexp(t, `(?s)rel="prev" href="\?chat=1".*line 2\..*line 101\.`, latest)
	assert.NotContains(t, latest, "line 1.")
	assert.Regexp(t, `(?s)line 1\..*line 100\..*rel="next" href="\?chat=101"`, earliest)
	assert.Contains(t, s.page(http.StatusBadRequest, "/sessions/%s?chat=first", room.ID), "chat: ")
}
