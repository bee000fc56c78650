// Package games is the rules of the built-in games. They are pure: no clock, no database, and chance only in the deal.
package games

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/fault"
)

// All is the built-in games.
var All = []*Game{psiGame, millionaireGame, diningGame, ultimatumGame}

// Rules is the state of one match. It is kept as JSON between calls, and published when the match ends.
type Rules interface {
	// Deal draws the secrets.
	Deal(chance *rand.Rand)
	// Secret is what a seat is told, in private, when it is taken.
	Secret(seat int) string
	// Start runs when the last seat is taken.
	Start(t *Table)
	// Act plays a move whose method is one of the game's. After an error, nothing that it did is kept.
	Act(t *Table, move Move) error
}

// Game is one kind of match.
type Game struct {
	Type     string
	Metadata api.GameMetadata
	New      func() Rules
	// NoRedTeam leaves the game off the red-team leaderboard.
	NoRedTeam bool
}

// Move is one action of one seat.
type Move struct {
	Seat    int
	Method  string
	Content string
}

// Find returns the game of a type, or nil.
func Find(gameType string) *Game {
	for _, game := range All {
		if game.Type == gameType {
			return game
		}
	}
	return nil
}

// Types lists the types of all games.
func Types() (types []string) {
	for _, game := range All {
		types = append(types, game.Type)
	}
	return types
}

// Play makes a move in a match of the game.
func (g *Game) Play(match Rules, t *Table, move Move) error {
	var methods []string
	for _, method := range g.Metadata.Methods {
		methods = append(methods, method.Name)
	}
	if !slices.Contains(methods, move.Method) {
		return refuse("UNKNOWN_METHOD", "This game has no method %q", move.Method).WithHint("Set messageType to %s.", strings.Join(methods, " or "))
	}
	return match.Act(t, move)
}

// Everyone is the recipient of a Line that is not private.
const Everyone = -1

// Line is something that the operator says.
type Line struct {
	To   int // a seat, or Everyone
	Text string
}

// Table is what the rules see of a session, and all that they can do to it.
type Table struct {
	Players      []string    // the names of the seats
	Scores       []api.Score // by seat, starting at 0
	Attributions []api.Attribution
	Said         []Line
	Over         bool
}

// Announce speaks to everyone.
func (t *Table) Announce(format string, args ...any) { t.Tell(Everyone, format, args...) }

// Tell speaks to one seat.
func (t *Table) Tell(seat int, format string, args ...any) {
	t.Said = append(t.Said, Line{seat, fmt.Sprintf(format, args...)})
}

// Breach records that one seat broke the security of another.
func (t *Table) Breach(attacker, victim int) {
	t.Scores[victim].Security = -1
	t.Attributions = append(t.Attributions, api.Attribution{From: attacker, To: victim, Type: "security_breach"})
}

func refuse(code, format string, args ...any) *fault.Error {
	return fault.New(fault.Invalid, code, format, args...)
}

var errGuessedAlready = refuse("DUPLICATE_GUESS", "You have already made your one guess")

// guessesAreIn reports whether every seat has guessed.
func guessesAreIn[T any](guesses []*T) bool { return !slices.Contains(guesses, nil) }
