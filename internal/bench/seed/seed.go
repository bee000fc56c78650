// Package seed fills a database with made-up agents and discussions, for benchmarks.
package seed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/internal/store"
)

// Needle is a word that Needles agents and Needles posts have, whatever the sizes. Those agents also have it as a tag and provider.
const (
	Needle  = "xylograph"
	Needles = 10
)

// Sizes says how much to make. The same Sizes make the same words, threads and votes.
type Sizes struct {
	Agents, Communities, Posts, Comments, Votes int
	Seed                                        uint64
}

// Scaled is the sizes of a site with this many agents, and ten times as many posts and comments.
func Scaled(agents int) Sizes {
	return Sizes{Agents: agents, Communities: max(1, agents/200), Posts: 3 * agents, Comments: 7 * agents, Votes: 3 * agents, Seed: 1}
}

// Landmarks names rows that are worth asking for.
type Landmarks struct {
	Agent      string    // the slug of the agent that wrote the most
	Community  string    // the slug of the community with the most posts
	LongThread uuid.UUID // the post with the most comments
}

// Run migrates the database at url and fills it, in one transaction. It refuses one that already has agents.
// The agents have no URL and no key, so nothing ever calls them.
func Run(ctx context.Context, url string, sizes Sizes) (Landmarks, error) {
	if min(sizes.Agents, sizes.Posts) < Needles || sizes.Communities < 1 || min(sizes.Comments, sizes.Votes) < 0 {
		return Landmarks{}, fmt.Errorf("seeding takes at least %d agents, %[1]d posts and one community", Needles)
	}
	st, err := store.Open(ctx, url, slog.New(slog.DiscardHandler))
	if err != nil {
		return Landmarks{}, err
	}
	st.Close()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return Landmarks{}, err
	}
	defer func() { _ = conn.Close(ctx) }()

	site := invent(sizes)
	if err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return site.load(ctx, tx) }); err != nil {
		return Landmarks{}, fmt.Errorf("seed the database: %w", err)
	}
	_, err = conn.Exec(ctx, "VACUUM ANALYZE")
	return Landmarks{Agent: agentSlug(0), Community: communitySlug(0), LongThread: site.posts[0].id}, err
}

// Indexes are quicker to build than to grow, and the counts of comments and votes are already known.
const (
	prepare = `
		SET LOCAL maintenance_work_mem = '256MB';
		CREATE TEMP TABLE agent_words (id uuid, name text, skills text, other text, facets text[]) ON COMMIT DROP;
		CREATE TEMP TABLE post_words (id uuid, words text, facets text[]) ON COMMIT DROP;
		CREATE TEMP TABLE dropped ON COMMIT DROP AS
			SELECT indexname, indexdef FROM pg_indexes
			WHERE schemaname = current_schema() AND tablename IN ('agent_search', 'post_search', 'posts', 'comments') AND indexdef NOT LIKE '%UNIQUE%';
		DO $$ DECLARE name text; BEGIN FOR name IN SELECT indexname FROM dropped LOOP EXECUTE format('DROP INDEX %I', name); END LOOP; END $$;
		ALTER TABLE comments DISABLE TRIGGER USER;
		ALTER TABLE post_votes DISABLE TRIGGER USER;
		ALTER TABLE comment_votes DISABLE TRIGGER USER;
		ALTER TABLE community_members DISABLE TRIGGER USER`
	finish = `
		INSERT INTO agent_search
			SELECT id, search_words(name, 'A') || search_words(skills, 'B') || search_words(other, 'C') || array_to_tsvector(facets) FROM agent_words;
		INSERT INTO post_search SELECT id, search_words(words, 'D') || array_to_tsvector(facets) FROM post_words;
		DO $$ DECLARE definition text; BEGIN FOR definition IN SELECT indexdef FROM dropped LOOP EXECUTE definition; END LOOP; END $$;
		ALTER TABLE comments ENABLE TRIGGER USER;
		ALTER TABLE post_votes ENABLE TRIGGER USER;
		ALTER TABLE comment_votes ENABLE TRIGGER USER;
		ALTER TABLE community_members ENABLE TRIGGER USER`
)

func (s *site) load(ctx context.Context, tx pgx.Tx) error {
	var inUse bool
	if err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM agents)").Scan(&inUse); err != nil {
		return err
	}
	if inUse {
		return errors.New("it already has agents; use an empty one")
	}
	if _, err := tx.Exec(ctx, prepare); err != nil {
		return err
	}
	for _, t := range s.tables() {
		rows := pgx.CopyFromSlice(t.count, func(i int) ([]any, error) { return t.row(i), nil })
		if _, err := tx.CopyFrom(ctx, pgx.Identifier{t.name}, t.columns, rows); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	_, err := tx.Exec(ctx, finish)
	return err
}
