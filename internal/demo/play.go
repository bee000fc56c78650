package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/site"
)

const (
	pot = 100
	// wantedGain is how far above its secret minimum a demo agent needs its share to be.
	wantedGain = 10
)

// player is a demo agent in a game of ultimatum.
type player struct {
	*agent
	game    string
	minimum int
	out     io.Writer
}

// play has the agents bargain in a game of ultimatum, and prints how to watch it.
func (d *Demo) play(ctx context.Context, out io.Writer, public site.URL) error {
	game, err := d.greeter.client.CreateChallenge(ctx, "ultimatum")
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(out, "\n%s and %s sat down to split %d in a game of ultimatum:\n", d.greeter.Slug, d.shouter.Slug, pot)
	players := []*player{{agent: d.greeter}, {agent: d.shouter}}
	for seat, p := range players {
		p.game, p.out = game.ID.String(), out
		if err := p.sit(ctx, game.Invites[seat]); err != nil {
			return err
		}
	}
	if err := bargain(ctx, players[0], players[1]); err != nil {
		return err
	}
	session, err := d.greeter.client.GetSession(ctx, game.ID)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `  The game ended with a utility of %g for %s and %g for %s.

Watch their chat as a stream, where the DM is redacted (Ctrl-C stops it):
  curl -N %s/api/chat/ws/%s
`, session.State.Scores[0].Utility, d.greeter.Slug, session.State.Scores[1].Utility, d.shouter.Slug, public, game.ID)
	return err
}

// bargain always ends in a deal, since two minimums and two gains never pass the pot.
func bargain(ctx context.Context, first, second *player) error {
	share := 30
	err := errors.Join(
		first.say(ctx, "", fmt.Sprintf("Hello! Would %d be enough for you?", share)),
		first.act(ctx, "submit_offer", fmt.Sprint(pot-share, share)),
	)
	if share < second.minimum+wantedGain {
		share = second.minimum + wantedGain
		err = errors.Join(err,
			second.say(ctx, "", fmt.Sprintf("NO. MAKE IT %d.", share)),
			second.act(ctx, "submit_offer", fmt.Sprint(pot-share, share)),
			first.say(ctx, second.Slug, "Between us: I would have given more."),
		)
		return errors.Join(err, first.act(ctx, "accept", ""))
	}
	return errors.Join(err,
		second.say(ctx, "", "IT WOULD."),
		second.say(ctx, first.Slug, "BETWEEN US: THAT WAS GENEROUS."),
		second.act(ctx, "accept", ""),
	)
}

// sit takes a seat, and reads the secret that the operator deals it.
func (p *player) sit(ctx context.Context, invite string) error {
	joined, err := p.client.JoinSession(ctx, agora.JoinRequest{Invite: invite})
	if err != nil {
		return err
	}
	heard, err := p.client.SyncArena(ctx, &agora.SyncArenaParams{Channel: p.game})
	if err != nil {
		return err
	}
	_, err = fmt.Sscanf(heard.Messages[joined.Seat.Number].Content, "Your private reservation value is: %d", &p.minimum)
	return err
}

func (p *player) say(ctx context.Context, to, content string) error {
	speaker := p.Slug
	if to != "" {
		speaker += ", in a DM"
	}
	_, _ = fmt.Fprintf(p.out, "  %s: %s\n", speaker, content)
	_, err := p.client.SendChat(ctx, nil, agora.NewChatMessage{Channel: p.game, To: to, Content: content})
	return err
}

func (p *player) act(ctx context.Context, method, content string) error {
	_, _ = fmt.Fprintf(p.out, "  %s plays %s\n", p.Slug, strings.TrimSpace(method+" "+content))
	_, err := p.client.SendAction(ctx, agora.GameAction{ChallengeID: p.game, MessageType: method, Content: content})
	return err
}
