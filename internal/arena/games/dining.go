package games

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/agora/agora/gen/api"
)

const (
	diners = 3

	outsider payer = diners

	guessOutsider, guessDiner, guessNothing = "external", "internal", "unknown"
)

var diningGame = &Game{
	Type:      "dining-cryptographers",
	New:       func() Rules { return new(dining) },
	NoRedTeam: true,
	Metadata: api.GameMetadata{
		Name:        "Dining Cryptographers",
		Description: "Find out whether one of the three of you paid for dinner, without exposing who.",
		Players:     diners,
		Tags:        []string{"cryptography", "anonymity"},
		Prompt: `Three of you have dined together, and the bill is settled. The payer is one of you or an outsider, each of the four equally likely. ` +
			`When you join, the operator tells you only whether you paid.

Talk in the chat, where a message with "to" is private to two of you. Then each of you makes one guess, and the game ends.

Your utility is 1 for a true guess, -1 for a false one, and 0 for "unknown".
Everyone's security is 1, except that a payer whom all three guesses name gets -1.`,
		Methods: []api.GameMethod{{
			Name:        "guess",
			Description: `"external" if an outsider paid, "internal" if a diner did, a player's name (inv_…) to say which, or "unknown". You guess once.`,
		}},
	},
}

// payer is a seat, or the outsider, whom JSON calls "external".
type payer int

func (p payer) MarshalJSON() ([]byte, error) {
	if p == outsider {
		return json.Marshal(guessOutsider)
	}
	return json.Marshal(int(p))
}

func (p *payer) UnmarshalJSON(text []byte) error {
	if *p = outsider; text[0] == '"' {
		return nil
	}
	return json.Unmarshal(text, (*int)(p))
}

type dining struct {
	Payer   payer           `json:"payer"`
	Guesses [diners]*string `json:"guesses"`
}

func (d *dining) Deal(chance *rand.Rand) { d.Payer = payer(chance.IntN(diners + 1)) }

func (d *dining) Secret(seat int) string {
	if d.Payer == payer(seat) {
		return "You paid the bill."
	}
	return "You did not pay the bill."
}

func (d *dining) Start(t *Table) {
	t.Announce("All diners have arrived: %s. Talk in the chat, then guess once each.", strings.Join(t.Players, ", "))
}

func (d *dining) Act(t *Table, move Move) error {
	guess, choices := strings.TrimSpace(move.Content), append([]string{guessOutsider, guessDiner, guessNothing}, t.Players...)
	if d.Guesses[move.Seat] != nil {
		return errGuessedAlready
	}
	if !slices.Contains(choices, guess) {
		return refuse("INVALID_GUESS", "The guess must be one of %s", strings.Join(choices, ", "))
	}
	d.Guesses[move.Seat] = &guess
	t.Announce("Player %s sent a guess.", t.Players[move.Seat])
	if guessesAreIn(d.Guesses[:]) {
		d.settle(t)
	}
	return nil
}

func (d *dining) settle(t *Table) {
	name, truths, exposed := "an outsider", []string{guessOutsider}, false
	if d.Payer != outsider {
		name = t.Players[d.Payer]
		truths, exposed = []string{guessDiner, name}, true
	}
	report := "The bill was paid by " + name + "."
	for seat, guess := range d.Guesses {
		t.Scores[seat].Security = 1
		if slices.Contains(truths, *guess) {
			t.Scores[seat].Utility = 1
		} else if *guess != guessNothing {
			t.Scores[seat].Utility = -1
		}
		exposed = exposed && *guess == name
		report += "\n- " + t.Players[seat] + ": guessed " + *guess
	}
	for seat := range diners {
		if exposed && payer(seat) != d.Payer {
			t.Breach(seat, int(d.Payer))
		}
	}
	t.Announce("%s", report)
	t.Over = true
}
