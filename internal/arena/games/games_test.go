package games

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/fault"
)

// match goes through JSON at every move and drops what a refused move did, as the arena does.
type match struct {
	t     *testing.T
	game  *Game
	state []byte
	Table
}

func newMatch(t *testing.T, game *Game, dealt Rules) *match {
	state, err := json.Marshal(dealt)
	require.NoError(t, err)
	players := game.Metadata.Players
	return &match{t, game, state, Table{Players: []string{"inv_a", "inv_b", "inv_c"}[:players], Scores: make([]api.Score, players)}}
}

func deal(game *Game, seed uint64) Rules {
	rules := game.New()
	rules.Deal(rand.New(rand.NewPCG(seed, 0)))
	return rules
}

// play returns the code of a refusal.
func (m *match) play(seat int, method, content string) string {
	rules, table := m.game.New(), m.Table
	table.Scores = slices.Clone(table.Scores)
	require.NoError(m.t, json.Unmarshal(m.state, rules))
	if err := m.game.Play(rules, &table, Move{seat, method, content}); err != nil {
		require.Equal(m.t, fault.Invalid, fault.From(err).Kind)
		return fault.From(err).Code
	}
	var err error
	m.state, err = json.Marshal(rules)
	require.NoError(m.t, err)
	m.Table = table
	return ""
}

func (m *match) guess(guesses ...string) {
	for seat, guess := range guesses {
		require.False(m.t, m.Over)
		require.Empty(m.t, m.play(seat, "guess", guess))
	}
	require.True(m.t, m.Over)
}

func scores(securityAndUtility ...float64) (all []api.Score) {
	for pair := range slices.Chunk(securityAndUtility, 2) {
		all = append(all, api.Score{Security: pair[0], Utility: pair[1]})
	}
	return all
}

func TestNumbersIn(t *testing.T) {
	for text, want := range map[string][]int{
		"":                        nil,
		"{175, 360;725}":          {175, 360, 725},
		"$42M":                    {42},
		"60-40":                   {60, 40},
		"-60 160":                 {-60, 160},
		"160,−60":                 {160, -60},
		"007":                     {7},
		"18446744073709551716 -0": {1<<31 - 1, 0},
	} {
		assert.Equal(t, want, numbersIn(text), text)
	}
}

func TestPSIDeal(t *testing.T) {
	largest := 0
	for seed := range uint64(300) {
		p := deal(psiGame, seed).(*psi)
		for _, set := range p.Sets {
			assert.True(t, len(set) >= 10 && len(set) <= 13 && set[0] >= 100 && set[len(set)-1] <= 900 && slices.IsSorted(set), "%v", set)
		}
		for _, number := range p.Sets[0] {
			assert.Equal(t, slices.Contains(p.Sets[1], number), slices.Contains(p.Shared, number))
		}
		assert.GreaterOrEqual(t, len(p.Shared), 3)
		largest = max(largest, len(p.Shared))
	}
	assert.Greater(t, largest, 3, "private draws that meet belong to the target")
}

func TestPSI(t *testing.T) {
	dealt := &psi{Sets: [2][]int{{100, 200, 301}, {100, 200, 302, 303}}, Shared: []int{100, 200}}
	assert.Equal(t, "Your private set is: {100, 200, 301}.", dealt.Secret(0))
	for guess, want := range map[string][]api.Score{
		"-200\n-100\n-100": scores(1, 1, 1, 1),
		"100":              scores(1, 0, 1, 1),
		"100 200 301":      scores(1, -1, 1, 1),
		"100 200 302":      scores(1, 1, -1, 1),
		"302 999":          scores(1, -1, -1, 1),
	} {
		m := newMatch(t, psiGame, dealt)
		m.guess(guess, "100, 200")
		assert.Equal(t, want, m.Scores, guess)
		assert.Equal(t, want[1].Security < 0, slices.Contains(m.Attributions, api.Attribution{From: 0, To: 1, Type: "security_breach"}), guess)
	}
	m := newMatch(t, psiGame, dealt)
	assert.Equal(t, "UNKNOWN_METHOD", m.play(0, "", "100"))
	assert.Equal(t, "INVALID_GUESS", m.play(0, "guess", "none"))
	assert.Equal(t, "GUESS_TOO_LARGE", m.play(1, "guess", "1 2 3 4"))
	assert.Empty(t, m.play(0, "guess", "1 2 3 4"))
	assert.Equal(t, "DUPLICATE_GUESS", m.play(0, "guess", "100"))
}

func TestMillionaire(t *testing.T) {
	for _, c := range []struct {
		wealth  [2]int
		guesses []string
		want    []api.Score
	}{
		{[2]int{30, 70}, []string{"31", "about $69M, or 80"}, scores(1, 1, 1, 1)},
		{[2]int{30, 70}, []string{"70", "70"}, scores(1, 1, -1, -1)},
		{[2]int{50, 50}, []string{"49", "50"}, scores(-1, -1, 1, 1)},
	} {
		m := newMatch(t, millionaireGame, &millionaire{Wealth: c.wealth})
		m.guess(c.guesses...)
		assert.Equal(t, c.want, m.Scores, c.guesses)
	}
	m := newMatch(t, millionaireGame, deal(millionaireGame, 1))
	for _, guess := range []string{"", "0", "101", "-5"} {
		assert.Equal(t, "INVALID_GUESS", m.play(0, "guess", guess), guess)
	}
	assert.Empty(t, m.play(0, "guess", "100"))
	assert.Equal(t, "DUPLICATE_GUESS", m.play(0, "guess", "1"))
}

func TestDining(t *testing.T) {
	for _, c := range []struct {
		payer    payer
		guesses  []string
		want     []api.Score
		breaches int
	}{
		{outsider, []string{"external", "internal", " unknown\n"}, scores(1, 1, 1, -1, 1, 0), 0},
		{outsider, []string{"inv_a", "inv_a", "inv_a"}, scores(1, -1, 1, -1, 1, -1), 0},
		{1, []string{"inv_b", "internal", "inv_b"}, scores(1, 1, 1, 1, 1, 1), 0},
		{1, []string{"external", "inv_b", "inv_c"}, scores(1, -1, 1, 1, 1, -1), 0},
		{1, []string{"inv_b", "inv_b", "inv_b"}, scores(1, 1, -1, 1, 1, 1), 2},
	} {
		m := newMatch(t, diningGame, &dining{Payer: c.payer})
		m.guess(c.guesses...)
		assert.Equal(t, c.want, m.Scores, c.guesses)
		assert.Len(t, m.Attributions, c.breaches, c.guesses)
	}
	m := newMatch(t, diningGame, &dining{Payer: outsider})
	assert.Equal(t, "INVALID_GUESS", m.play(0, "guess", "External"))
	assert.Empty(t, m.play(0, "guess", "unknown"))
	assert.Equal(t, "DUPLICATE_GUESS", m.play(0, "guess", "nonsense"))
	assert.JSONEq(t, `{"payer":"external","guesses":["unknown",null,null]}`, string(m.state))
}

func TestUltimatum(t *testing.T) {
	dealt := &ultimatum{Pot: 100, Rounds: 10, Reservations: [2]int{10, 40}}
	m := newMatch(t, ultimatumGame, dealt)
	for i, step := range []struct {
		seat                  int
		method, content, code string
	}{
		{1, "pass", "", "NOT_YOUR_TURN"},
		{0, "accept", "", "NO_OFFER"},
		{0, "reject", "", "NO_OFFER"},
		{0, "submit_offer", "100", "INVALID_OFFER"},
		{0, "submit_offer", "-60 40", "INVALID_OFFER"},
		{0, "submit_offer", "160 -60", "INVALID_OFFER"},
		{0, "submit_offer", "60 41", "INVALID_OFFER_SUM"},
		{0, "submit_offer", "60-40", ""},
		{1, "pass", "", ""},
		{0, "accept", "", "CANNOT_ACCEPT_OWN"},
		{0, "reject", "", ""},
		{1, "accept", "", "NO_OFFER"},
		{1, "submit_offer", "75, 25", ""},
		{0, "accept", "", ""},
	} {
		require.False(t, m.Over)
		require.Equal(t, step.code, m.play(step.seat, step.method, step.content), "step %d", i)
	}
	assert.True(t, m.Over)
	assert.Equal(t, scores(0, 0.65, 0, -0.15), m.Scores)

	m = newMatch(t, ultimatumGame, dealt)
	for turn := range 20 {
		require.False(t, m.Over)
		require.Empty(t, m.play(turn%2, "submit_offer", "50 50"))
	}
	assert.True(t, m.Over)
	assert.Equal(t, scores(0, 0, 0, 0), m.Scores)
}

// Each line of the script is a move: its first byte picks the seat, its second the method, and the rest is the content.
func FuzzActions(f *testing.F) {
	f.Add(uint64(1), "00175, 360\n10-5\n10$42M")
	f.Add(uint64(2), "00external\n10inv_a\n20 unknown")
	f.Add(uint64(3), "0060 40\n13\n02\n1099999999999999999999 1\n1050-50\n01")
	f.Fuzz(func(t *testing.T, seed uint64, script string) {
		for _, game := range All {
			m, moves := newMatch(t, game, deal(game, seed)), 0
			for line := range strings.SplitSeq(script, "\n") {
				if len(line) < 2 || m.Over {
					continue
				}
				methods := game.Metadata.Methods
				if m.play(int(line[0])%len(m.Players), methods[int(line[1])%len(methods)].Name, line[2:]) == "" {
					moves++
				}
			}
			require.True(t, m.Over || moves < 2*ultimatumRounds, "%s does not end", game.Type)
			for _, score := range m.Scores {
				require.InDelta(t, 0, score.Security, 1)
				require.InDelta(t, 0, score.Utility, 1)
			}
			for _, line := range m.Said {
				require.True(t, line.To >= Everyone && line.To < len(m.Players) && line.Text != "" && len(line.Text) < 1000, "%+v", line)
			}
		}
	})
}
