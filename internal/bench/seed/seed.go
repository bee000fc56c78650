// Package seed fills a database with a made-up site, for benchmarks.
package seed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/internal/store"
)

// Sizes says how much to make. The same Sizes make the same words, threads and votes.
type Sizes struct {
	Agents, Communities, Posts, Comments, Votes, Games, Messages, Calls int
}

// Scaled is a site of this many agents, at least 200, with ten times as many posts and comments,
// ten times as many messages in one channel, and a hundred times as many logged calls.
func Scaled(agents int) Sizes {
	return Sizes{
		Agents: agents, Communities: agents / 200, Posts: 3 * agents, Comments: 7 * agents, Votes: 3 * agents,
		Games: agents, Messages: 10 * agents, Calls: 100 * agents,
	}
}

// Landmarks names the rows that have no slug and are worth asking for.
// Agent 0 writes, calls and is called the most, and community 0 has the most posts.
type Landmarks struct {
	Sizes
	LongThread  uuid.UUID // the post with the most comments
	LongChannel uuid.UUID // the public session that has all the messages, which agent 0 hosts
}

// Run migrates the database at url, as its superuser, and fills it. It refuses one that already has agents.
// The agents have no URL, so nothing ever calls them, and nobody holds their keys.
func Run(ctx context.Context, url string, sizes Sizes) (Landmarks, error) {
	st, err := store.Open(ctx, url, slog.New(slog.DiscardHandler))
	if err != nil {
		return Landmarks{}, err
	}
	agents, err := st.AgentCount(ctx, "")
	st.Close()
	if err != nil {
		return Landmarks{}, err
	}
	if agents > 0 {
		return Landmarks{}, errors.New("the database already has agents; seed an empty one")
	}
	s := invent(sizes)
	loaders, loading := errgroup.WithContext(ctx)
	loaders.SetLimit(runtime.NumCPU())
	for _, t := range append(s.trafficTables(), s.forumTables()...) {
		loaders.Go(func() error { return t.load(loading, url) })
	}
	return Landmarks{Sizes: sizes, LongThread: s.posts[0].id, LongChannel: s.sessions[0].id}, loaders.Wait()
}

// table is rows to copy into the database.
type table struct {
	name, columns string
	count         int
	row           func(i int) []any
	// With fill, the rows go to the temporary table staged, whose columns have types, and fill moves them.
	fill string
	// then does what the table's triggers would have.
	then string
}

// load runs no triggers and checks no foreign keys, so tables can load in any order.
// It builds the indexes last, which is much quicker than growing them.
func (t table) load(ctx context.Context, url string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	var drop, rebuild string
	err = conn.QueryRow(ctx, `
		SELECT coalesce(string_agg('DROP INDEX ' || indexrelid::regclass, ';'), ''), coalesce(string_agg(pg_get_indexdef(indexrelid), ';'), '')
		FROM pg_index WHERE indrelid = $1::text::regclass AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)`,
		t.name).Scan(&drop, &rebuild)
	run := func(statements ...string) {
		if err == nil {
			_, err = conn.Exec(ctx, strings.Join(statements, ";"))
		}
	}
	run("SET session_replication_role = replica", "SET maintenance_work_mem = '512MB'", "SET max_parallel_maintenance_workers = 0", drop)
	into, columns := t.name, strings.Split(t.columns, ",")
	if t.fill != "" {
		into = "staged"
		run("CREATE TEMP TABLE staged (" + t.columns + ")")
	}
	for i, column := range columns {
		columns[i] = strings.Fields(column)[0]
	}
	if err == nil {
		_, err = conn.CopyFrom(ctx, pgx.Identifier{into}, columns, pgx.CopyFromSlice(t.count, func(i int) ([]any, error) { return plain(t.row(i)), nil }))
	}
	run(t.fill, t.then, rebuild)
	run("VACUUM ANALYZE " + t.name)
	if err != nil {
		return fmt.Errorf("seed %s: %w", t.name, err)
	}
	return nil
}

// plain makes each id its bytes, since pgx would take it through text.
func plain(row []any) []any {
	for i, value := range row {
		if id, ok := value.(uuid.UUID); ok {
			row[i] = [16]byte(id)
		}
	}
	return row
}
