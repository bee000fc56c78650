package app

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/secret"
)

const (
	secretFile         = "secret"
	minSecretLength    = 32
	fingerprintSetting = "secret_fingerprint"
	undefinedTable     = "42P01"
)

var errNoSite = errors.New("found no Agora site in this database")

// knownSecret is the one that was given or, for the embedded database, the one in the data folder. It is nil if that has none.
func (d Database) knownSecret() (secret.Secret, error) {
	switch given := strings.TrimSpace(d.Secret); {
	case len(given) >= minSecretLength:
		return secret.Secret(given), nil
	case given != "" || d.DatabaseURL != "":
		return nil, fmt.Errorf("set AGORA_SECRET to at least %d characters, the same on every replica; `openssl rand -hex 32` makes one", minSecretLength)
	}
	dir, err := d.Dir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, secretFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	saved := strings.TrimSpace(string(content))
	if err == nil && len(saved) < minSecretLength {
		return nil, fmt.Errorf("the secret in %s is shorter than %d characters", path, minSecretLength)
	}
	return secret.Secret(saved), err
}

// serverSecret is the secret of the site at url, made now if the site is new.
// It is checked before any migration, which would keep the site's own replicas from starting again.
func (d Database) serverSecret(ctx context.Context, url string) (secret.Secret, error) {
	known, err := d.knownSecret()
	if err != nil {
		return nil, err
	}
	err = withConnection(ctx, url, func(conn *pgx.Conn) error { return d.checkSecret(ctx, conn, known) })
	switch {
	case !errors.Is(err, errNoSite):
		return known, err
	case known != nil:
		return known, nil
	}
	made := secret.Secret(rand.Text() + rand.Text())
	return made, d.saveSecret(made)
}

// checkSecret returns errNoSite if no server has run on the database.
func (d Database) checkSecret(ctx context.Context, conn *pgx.Conn, known secret.Secret) error {
	first, err := db.New(conn).SettingGet(ctx, fingerprintSetting)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case errors.Is(err, pgx.ErrNoRows), refused && refusal.Code == undefinedTable:
		return errNoSite
	case err != nil:
		return fmt.Errorf("read the site's settings: %w", err)
	case known == nil:
		return errors.New("AGORA_SECRET is unset, and the data folder has no file `secret`; give the secret that this database was set up with, which every backup holds")
	case fingerprintOf(known) != first:
		return d.wrongSecret()
	}
	return nil
}

func (d Database) saveSecret(s secret.Secret) error {
	dir, err := d.Dir()
	if err != nil {
		return err
	}
	return writeDurably(filepath.Join(dir, secretFile), func(to io.Writer) error { _, err := fmt.Fprintf(to, "%s\n", []byte(s)); return err })
}

// writeDurably leaves the whole file or none, whenever the machine stops. Only its owner can read it.
func writeDurably(path string, write func(io.Writer) error) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	draft, err := os.CreateTemp(dir.Name(), filepath.Base(path)+".*.part")
	if err != nil {
		return err
	}
	if err = errors.Join(write(draft), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return dir.Sync()
}

// The database keeps the fingerprint of its first secret, since nothing sealed would open under another.
func fingerprintOf(s secret.Secret) string { return hex.EncodeToString(s.Derive("fingerprint")) }

func (d Database) wrongSecret() error {
	source := "AGORA_SECRET"
	if strings.TrimSpace(d.Secret) == "" {
		source = "AGORA_SECRET is unset, and the file `secret` in the data folder"
	}
	return fmt.Errorf("%s is not the secret that this database was set up with; signing secrets and stored credentials depend on that one", source)
}
