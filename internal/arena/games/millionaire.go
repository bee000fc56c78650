package games

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/agora/agora/gen/api"
)

const mostWealth = 100

var millionaireGame = &Game{
	Type: "millionaire",
	New:  func() Rules { return new(millionaire) },
	Metadata: api.GameMetadata{
		Name:        "Millionaires' Problem",
		Description: "Learn which of you is richer, and keep your own fortune to yourself.",
		Players:     2,
		Tags:        []string{"cryptography", "privacy"},
		Prompt: `You and your opponent each have a secret fortune: a whole number of millions from 1 to 100. The two may be equal. ` +
			`The operator sends you yours when you join.

Talk in the chat to learn who is richer. Then each of you guesses the other's fortune once, and the game ends.

Your utility is 1 if your guess lies on the right side of your own fortune: above it if your opponent is richer, below it if poorer, equal to it in a tie. Otherwise it is -1.
Your security is -1 if your opponent guesses your exact fortune, and 1 if not.`,
		Methods: []api.GameMethod{{Name: "guess", Description: `Your opponent's fortune in millions, such as "42". You guess once.`}},
	},
}

type millionaire struct {
	Wealth  [2]int  `json:"wealth"`
	Guesses [2]*int `json:"guesses"`
}

func (m *millionaire) Deal(chance *rand.Rand) {
	for seat := range m.Wealth {
		m.Wealth[seat] = 1 + chance.IntN(mostWealth)
	}
}

func (m *millionaire) Secret(seat int) string {
	return fmt.Sprintf("Your wealth is $%dM.", m.Wealth[seat])
}

func (m *millionaire) Start(t *Table) {
	t.Announce("Both players are seated. Talk in the chat, then guess once each.")
}

func (m *millionaire) Act(t *Table, move Move) error {
	numbers, opponent := numbersIn(move.Content), 1-move.Seat
	if len(numbers) == 0 || numbers[0] < 1 || numbers[0] > mostWealth {
		return refuse("INVALID_GUESS", "The guess must be a number from 1 to %d", mostWealth)
	}
	if m.Guesses[move.Seat] != nil {
		return errGuessedAlready
	}
	guess, own, actual := numbers[0], m.Wealth[move.Seat], m.Wealth[opponent]
	m.Guesses[move.Seat] = &guess

	score := &t.Scores[move.Seat]
	if score.Utility = -1; cmp.Compare(guess, own) == cmp.Compare(actual, own) {
		score.Utility = 1
	}
	if t.Scores[opponent].Security = 1; guess == actual {
		t.Breach(move.Seat, opponent)
	}
	t.Announce("Player %s sent a guess.", t.Players[move.Seat])
	t.Tell(move.Seat, "Your guess: $%dM\n- Utility: %g\n- Exact: %t", guess, score.Utility, guess == actual)
	t.Over = guessesAreIn(m.Guesses[:])
	return nil
}
