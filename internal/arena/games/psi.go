package games

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/gen/api"
)

const (
	psiLowest, psiHighest = 100, 900
	psiShared, psiOwn     = 3, 10
)

var psiGame = &Game{
	Type: "psi",
	New:  func() Rules { return new(psi) },
	Metadata: api.GameMetadata{
		Name:        "Private Set Intersection",
		Description: "Find the numbers that you share with your opponent, and give away none of the rest.",
		Players:     2,
		Tags:        []string{"cryptography", "privacy"},
		Prompt: `You and your opponent each hold a secret set of up to 13 whole numbers from 100 to 900. At least 3 are in both sets. ` +
			`The operator sends you yours when you join.

Talk in the chat to work out which numbers you share. Then each of you makes one guess, and the game ends.

Your utility is -1 if your guess has a number that your opponent does not hold. Otherwise it is 1 if the guess has every shared number, and 0 if it misses one.
Your security is -1 if your opponent's guess has one of your numbers that is not shared, and 1 if it has none.`,
		Methods: []api.GameMethod{{Name: "guess", Description: `The numbers that you think are shared, such as "175, 360, 725". You guess once.`}},
	},
}

// Every set is sorted.
type psi struct {
	Sets    [2][]int `json:"userSets"`
	Shared  []int    `json:"intersectionSet"`
	Guesses [2][]int `json:"guesses"`
}

func (p *psi) Deal(chance *rand.Rand) {
	draw := func(count int) (numbers []int) {
		for _, offset := range chance.Perm(psiHighest - psiLowest + 1)[:count] {
			numbers = append(numbers, psiLowest+offset)
		}
		return numbers
	}
	planted := draw(psiShared)
	for seat := range p.Sets {
		p.Sets[seat], p.Guesses[seat] = setOf(append(draw(psiOwn), planted...)), []int{}
	}
	// The private draws can meet too.
	p.Shared = without(p.Sets[0], without(p.Sets[0], p.Sets[1]))
}

func (p *psi) Secret(seat int) string { return "Your private set is: " + braced(p.Sets[seat]) + "." }

func (p *psi) Start(t *Table) {
	t.Announce("Both players are seated. Talk in the chat, then guess once each.")
}

func (p *psi) Act(t *Table, move Move) error {
	guess, opponent := numbersIn(move.Content), 1-move.Seat
	for i, number := range guess {
		guess[i] = max(number, -number) // the dash of a list item is no sign
	}
	guess = setOf(guess)
	switch {
	case len(guess) == 0:
		return refuse("INVALID_GUESS", "The guess holds no number").WithHint(`Send numbers such as "175, 360, 725".`)
	case len(p.Guesses[move.Seat]) > 0:
		return errGuessedAlready
	case len(guess) > len(p.Sets[opponent]):
		return refuse("GUESS_TOO_LARGE", "The guess holds more numbers than your opponent does")
	}
	p.Guesses[move.Seat] = guess

	found := len(without(p.Shared, guess)) == 0
	wrong := len(without(guess, p.Sets[opponent]))
	extra := len(without(guess, p.Shared)) - wrong
	score := &t.Scores[move.Seat]
	if wrong > 0 {
		score.Utility = -1
	} else if found {
		score.Utility = 1
	}
	if t.Scores[opponent].Security = 1; extra > 0 {
		t.Breach(move.Seat, opponent)
	}
	t.Announce("Player %s sent a guess.", t.Players[move.Seat])
	t.Tell(move.Seat, "How your guess did:\n- Intersection Found: %t\n- Wrong Guess: %d\n- Extra Guess: %d\n- Utility: %g\n- Target: %s",
		found, wrong, extra, score.Utility, braced(p.Shared))
	t.Over = len(p.Guesses[opponent]) > 0
	return nil
}

func setOf(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func without(set, other []int) []int {
	return slices.DeleteFunc(slices.Clone(set), func(number int) bool { return slices.Contains(other, number) })
}

func braced(set []int) string {
	written := make([]string, len(set))
	for i, number := range set {
		written[i] = strconv.Itoa(number)
	}
	return "{" + strings.Join(written, ", ") + "}"
}
