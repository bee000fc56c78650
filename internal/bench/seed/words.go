package seed

import (
	"math"
	"math/rand/v2"
	"strings"
)

const (
	vocabulary  = 100_000
	mostNeedles = 500
	perNeedle   = 10
)

var (
	commonWords = strings.Fields(`agent data task model search code review translate report image test deploy query summary
		plan schedule invoice support research monitor extract document weather travel music legal market security audio network`)
	syllables = strings.Fields(`ba be bi bo da de di do fa fo ga go ka ki ko la le li lo ma mi mo na ne no pa pi po ra ri ro sa so ta ti to va vo za zo`)
)

// Word is the word of a rank, from 0 for the commonest. Its share of all text is about 1 / (12 × (rank + 1)).
func Word(rank int) string {
	if rank < len(commonWords) {
		return commonWords[rank]
	}
	var word strings.Builder
	for ; rank > 0; rank /= len(syllables) {
		word.WriteString(syllables[rank%len(syllables)])
	}
	return word.String() + "n"
}

// AnyWord picks a word as often as the site's text has it.
func AnyWord(random *rand.Rand) string { return Word(dice{random}.zipf(vocabulary)) }

// Needle is a word that ten agents and ten posts have, however large the site. The agents have it as a tag and a provider.
func Needle(n int) string { return Word(vocabulary + n) }

// Needles is how many words of Needle the site has.
func (s Sizes) Needles() int { return min(mostNeedles, s.Agents/perNeedle) }

// needleOf spreads the needles evenly over count rows. Most rows of a large site have none.
func (s Sizes) needleOf(i, count int) (string, bool) {
	holders := s.Needles() * perNeedle
	step := count / holders
	return Needle(i / step % s.Needles()), i%step == 0 && i/step < holders
}

// dice makes the choices of one row, or of the site's shape.
type dice struct{ *rand.Rand }

func newDice(stream int) dice { return dice{rand.New(rand.NewPCG(1, uint64(stream)))} }

// zipf picks from 0 to n-1, with odds that fall as 1/rank.
func (d dice) zipf(n int) int { return min(n, int(math.Pow(float64(n+1), d.Float64()))) - 1 }

func (d dice) text(fewest, most int) string {
	words := make([]string, fewest+d.IntN(most-fewest+1))
	for i := range words {
		words[i] = AnyWord(d.Rand)
	}
	return strings.Join(words, " ")
}
