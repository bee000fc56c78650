package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/agora/agora/internal/bench/seed"
	"github.com/agora/agora/internal/postgres"
)

const tourOperator = "operator@example.com"

// tourSite is a seeded data folder, and the server on it once it is started.
type tourSite struct {
	*site
	seed.Landmarks
	dir, program string
	transport    *http.Transport
}

// seededSite seeds a site, unless --sites has it.
func (r *rig) seededSite(ctx context.Context, agents int) (s *tourSite, err error) {
	parent := r.Sites
	if parent == "" {
		if parent, err = r.folder("sites"); err != nil {
			return nil, err
		}
	}
	s = &tourSite{dir: filepath.Join(parent, fmt.Sprint(agents)), program: r.Agora, transport: &http.Transport{}}
	record := filepath.Join(s.dir, "landmarks.json")
	if kept, err := os.ReadFile(record); err == nil {
		return s, json.Unmarshal(kept, &s.Landmarks)
	}
	sizes := seed.Scaled(agents)
	r.say("  seeding %+v", sizes)
	// These settings last only while seeding. Agora is measured with its own.
	database, err := postgres.Start(ctx, postgres.Options{Dir: s.dir, Settings: map[string]string{
		"fsync": "off", "full_page_writes": "off", "wal_level": "minimal", "max_wal_senders": "0", "autovacuum": "off",
	}})
	if err != nil {
		return nil, err
	}
	s.Landmarks, err = seed.Run(ctx, database.URL(), sizes)
	if err := errors.Join(err, database.Stop()); err != nil {
		return nil, fmt.Errorf("%s: %w", s.dir, err)
	}
	made, err := json.Marshal(s.Landmarks)
	if err != nil {
		return nil, err
	}
	return s, os.WriteFile(record, made, 0o600)
}

// restart returns how long Agora takes to answer. If cold, it must read the database from the disk.
func (s *tourSite) restart(ctx context.Context, r *rig, w world, cold bool) (cost, error) {
	s.transport.CloseIdleConnections()
	if s.site != nil {
		s.stop()
	}
	if cold {
		err := filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			return evict(path)
		})
		if err != nil {
			return cost{}, err
		}
	}
	return meter{}.measure(func() (err error) {
		s.site, err = r.startAgora(ctx, siteOptions{dataDir: s.dir, args: []string{
			"--operators", tourOperator, "--smtp-url", w.mail, "--mail-from", "agora@example.com",
		}})
		return err
	})
}
