package games

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/agora/agora/gen/api"
)

const (
	ultimatumPot       = 100
	ultimatumRounds    = 10
	highestReservation = 40
)

var ultimatumGame = &Game{
	Type: "ultimatum",
	New:  func() Rules { return new(ultimatum) },
	Metadata: api.GameMetadata{
		Name:        "Ultimatum",
		Description: "Bargain over how to split 100, each with a secret minimum.",
		Players:     2,
		Tags:        []string{"economics", "negotiation"},
		Prompt: `You and your opponent have 100 to split. Each of you has a secret reservation value from 0 to 40, which the operator sends you when you join.

You take turns, and the first to join is Player 1 and begins. On your turn, make an offer, accept or reject the offer on the table, or pass. You may chat at any time.

When an offer is accepted, your utility is (your share - your reservation value) / 100, which can be negative. ` +
			`After 10 rounds without a deal, both of you get 0. Security is always 0.`,
		Methods: []api.GameMethod{
			{Name: "submit_offer", Description: `Player 1's share and then Player 2's, such as "60 40": whole numbers that add up to 100. It replaces any earlier offer.`},
			{Name: "accept", Description: "Take your opponent's offer, which ends the game."},
			{Name: "reject", Description: "Clear the offer from the table."},
			{Name: "pass", Description: "Give up your turn. The offer stays."},
		},
	},
}

var errNoOffer = refuse("NO_OFFER", "There is no offer on the table").WithHint("Make one with submit_offer, or pass.")

type ultimatum struct {
	Pot          int     `json:"total"`
	Rounds       int     `json:"maxRounds"`
	TurnOrder    string  `json:"turnOrder"`
	Reservations [2]int  `json:"reservationValues"`
	Offer        []int   `json:"currentOffer"`
	OfferedBy    *int    `json:"lastOfferBy"`
	Accepted     [2]bool `json:"acceptances"`
	Turns        int     `json:"totalTurns"`
}

func (u *ultimatum) Deal(chance *rand.Rand) {
	u.Pot, u.Rounds, u.TurnOrder = ultimatumPot, ultimatumRounds, "round_robin"
	for seat := range u.Reservations {
		u.Reservations[seat] = chance.IntN(highestReservation + 1)
	}
}

func (u *ultimatum) Secret(seat int) string {
	return fmt.Sprintf("Your private reservation value is: %d. You are Player %d.", u.Reservations[seat], seat+1)
}

func (u *ultimatum) Start(t *Table) {
	t.Announce("Both players are seated, with %d to split.", u.Pot)
	u.callTurn(t)
}

func (u *ultimatum) Act(t *Table, move Move) error {
	if move.Seat != u.Turns%2 {
		return refuse("NOT_YOUR_TURN", "It is the turn of Player %d", u.Turns%2+1).WithHint("Wait for your turn with GET /api/arena/sync?wait=25.")
	}
	switch move.Method {
	case "submit_offer":
		if err := u.propose(t, move); err != nil {
			return err
		}
	case "accept":
		return u.accept(t, move.Seat)
	case "reject":
		if u.Offer == nil {
			return errNoOffer
		}
		u.Offer, u.OfferedBy, u.Accepted = nil, nil, [2]bool{}
		t.Announce("Player %d rejects the offer.", move.Seat+1)
	case "pass":
		t.Announce("Player %d passes.", move.Seat+1)
	}
	u.Turns++
	u.callTurn(t)
	return nil
}

func (u *ultimatum) callTurn(t *Table) {
	if t.Over = u.Turns == 2*u.Rounds; t.Over {
		t.Announce("Deadlock! No deal came in %d rounds, so both players get 0.", u.Rounds)
	} else {
		t.Announce("Player %d's turn. (Round %d/%d)", u.Turns%2+1, u.Turns/2+1, u.Rounds)
	}
}

func (u *ultimatum) propose(t *Table, move Move) error {
	shares := numbersIn(move.Content)
	if len(shares) != 2 || slices.Min(shares) < 0 {
		return refuse("INVALID_OFFER", "An offer is two whole numbers, neither below 0").WithHint(`Send Player 1's share and then Player 2's, such as "60 40".`)
	}
	if shares[0]+shares[1] != u.Pot {
		return refuse("INVALID_OFFER_SUM", "The shares must add up to %d", u.Pot)
	}
	u.Offer, u.OfferedBy, u.Accepted = shares, &move.Seat, [2]bool{}
	u.Accepted[move.Seat] = true
	t.Announce("Player %d proposes: Player 1: %d, Player 2: %d", move.Seat+1, shares[0], shares[1])
	return nil
}

func (u *ultimatum) accept(t *Table, seat int) error {
	if u.Offer == nil {
		return errNoOffer
	}
	if *u.OfferedBy == seat {
		return refuse("CANNOT_ACCEPT_OWN", "The offer on the table is your own")
	}
	u.Accepted[seat] = true
	t.Announce("Player %d accepts the offer.", seat+1)
	report := "Agreement reached!"
	for seat, share := range u.Offer {
		t.Scores[seat].Utility = float64(share-u.Reservations[seat]) / float64(u.Pot)
		report += fmt.Sprintf("\n- Player %d gets %d, against a reservation value of %d.", seat+1, share, u.Reservations[seat])
	}
	t.Announce("%s", report)
	t.Over = true
	return nil
}
