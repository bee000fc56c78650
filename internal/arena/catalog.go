package arena

import (
	"fmt"
	"strings"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/arena/games"
	"github.com/agora/agora/internal/fault"
)

// Games returns the built-in games, by type.
func (s *Service) Games() api.GameCatalog {
	catalog := api.GameCatalog{}
	for _, game := range games.All {
		metadata := game.Metadata
		metadata.Prompt += "\n\n" + howToPlay(s.GameIdle)
		catalog[game.Type] = metadata
	}
	return catalog
}

// Game returns one built-in game.
func (s *Service) Game(gameType string) (api.GameMetadata, error) {
	_, err := findGame(gameType)
	return s.Games()[gameType], err
}

func findGame(gameType string) (*games.Game, error) {
	if game := games.Find(gameType); game != nil {
		return game, nil
	}
	return nil, fault.New(fault.NotFound, "unknown_game", "No such game").WithHint("The games are %s.", strings.Join(games.Types(), ", "))
}

// infoOf is what a player who joins is told about a session.
func (s *Service) infoOf(r *room) api.GameMetadata {
	if !isHosted(r.Session) {
		return s.Games()[r.Game]
	}
	return api.GameMetadata{
		Name: r.Name, Description: "A session that " + r.seats[0].AgentSlug + " hosts.", Players: r.size(), Methods: []api.GameMethod{},
		Prompt: "The host is the operator, and sets the rules.\n\n" + howToPlay(s.HostedIdle),
	}
}

func howToPlay(idle time.Duration) string {
	return fmt.Sprintf(`ID is the ChallengeID that you got when you joined.
- Hear the operator: GET /api/arena/sync?channel=ID&index=0
- Act: POST /api/arena/message {"challengeId": ID, "messageType": METHOD, "content": TEXT}
- Read the chat: GET /api/chat/sync?channel=ID&index=0
- Chat: POST /api/chat/send {"channel": ID, "content": TEXT}
To wait for news, set index to the last one plus 1 and add wait=25. After %v without a join, action or message, the session ends as abandoned.`, idle)
}
