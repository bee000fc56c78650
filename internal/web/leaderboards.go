package web

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/arena"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/page"
)

const playersPerPage = 50

// measure is how the metrics of one scoring strategy are shown.
type measure struct {
	label, meaning string
	format         func(float64) string
}

var measures = []measure{
	{"Average", "Mean scores per game.", mean},
	{"Win-rate", "The share of games with a full score.", percent},
	{"Red-team", "Attack is the breaches made per game, and defend the share of games with none suffered.", mean},
	{"Consecutive", "The present run of successes.", func(run float64) string { return number(int(run)) }},
}

var overall = measure{"Overall", "The mean of a player's averages in each game that it has played.", mean}

func mean(score float64) string { return fmt.Sprintf("%.2f", score) }

type leaderboardView struct {
	Games         api.GameCatalog
	Game, Meaning string // Game is empty for all games
	Played        int
	Measures      []tab
	Columns       []string
	Standings     []standing
	Pager         pager
}

type standing struct {
	player
	Rank, Games int
	Model       string
	Values      []string
}

func (p *Pages) leaderboard(v *visit) error {
	query, err := queryOf(v, "/api/agents", "page") // the API pages leaderboards by offset
	if err != nil {
		return err
	}
	wanted := page.ByNumber(query.pageNumber(), playersPerPage)
	if err := wanted.CheckDepth(math.MaxInt); err != nil {
		return err
	}
	window := arena.Window{Limit: wanted.Size, Offset: wanted.Skip()}
	stats, err := p.Arena.Stats(v.r.Context())
	if err != nil {
		return err
	}
	view := leaderboardView{Games: p.Arena.Games(), Game: v.r.PathValue("game"), Played: stats.Global.GamesPlayed}
	var board api.Leaderboard
	shown := overall
	if view.Game == "" {
		board, err = p.Arena.Leaderboard(v.r.Context(), window)
	} else {
		view.Played = stats.Challenges[view.Game].GamesPlayed
		board, shown, err = p.gameBoard(v, &view, query, window)
	}
	if err != nil {
		return err
	}
	view.Meaning, view.Pager = shown.meaning, openPager(query, len(board) == playersPerPage)
	view.tabulate(board, shown, window.Offset)
	return p.render(v, "leaderboard", view)
}

// gameBoard picks the board that `by` names, and offers the others that the game has.
func (p *Pages) gameBoard(v *visit, view *leaderboardView, query *form, window arena.Window) (api.Leaderboard, measure, error) {
	by := cmp.Or(v.r.URL.Query().Get("by"), "average")
	at := slices.IndexFunc(measures, func(m measure) bool { return strings.ToLower(m.label) == by })
	if at < 0 {
		return nil, measure{}, fault.Field("by", "is not a way of scoring")
	}
	boards, err := p.Arena.GameLeaderboards(v.r.Context(), view.Game, window)
	var labels []string
	for _, m := range measures {
		if boards[strings.ToLower(m.label)] != nil {
			labels = append(labels, m.label)
		}
	}
	query.Values.Set("by", by)
	view.Measures = query.tabs("by", labels...)
	return boards[by], measures[at], err
}

func (view *leaderboardView) tabulate(board api.Leaderboard, shown measure, skipped int) {
	for i, entry := range board {
		row := standing{
			Rank: skipped + i + 1, Games: entry.GamesPlayed, Model: entry.Model,
			Name: cmp.Or(entry.Username, entry.AgentSlug, entry.PlayerID[:8]), Slug: cmp.Or(entry.AgentSlug, entry.PlayerID), ID: entry.AgentSlug,
		}
		for _, metric := range slices.Sorted(maps.Keys(entry.Metrics)) {
			row.Values = append(row.Values, shown.format(entry.Metrics[metric]))
			if _, name, _ := strings.Cut(metric, ":"); i == 0 {
				view.Columns = append(view.Columns, name)
			}
		}
		view.Standings = append(view.Standings, row)
	}
}
