package app

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agora/agora/internal/secret"
	"github.com/agora/agora/internal/store"
)

const (
	secretFile      = "secret"
	minSecretLength = 32
)

// serverSecret is the one that was given or, for the embedded database, the one in the data folder.
func (d Database) serverSecret() (secret.Secret, error) {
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
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		saved = []byte(rand.Text() + rand.Text() + "\n")
		err = writeDurably(path, saved)
	}
	return secret.Secret(strings.TrimSpace(string(saved))), err
}

// writeDurably leaves the whole file or none, whenever the machine stops.
func writeDurably(path string, content []byte) error {
	draft, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_SYNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// checkSecret refuses a secret other than the database's first, under which nothing sealed would open.
func checkSecret(ctx context.Context, st *store.Store, s secret.Secret) error {
	fingerprint := hex.EncodeToString(s.Derive("fingerprint"))
	first, err := st.SettingKeepFirst(ctx, "secret_fingerprint", fingerprint)
	if err == nil && first != fingerprint {
		return errors.New("AGORA_SECRET is not the secret that this database was set up with; signing secrets and stored credentials depend on that one")
	}
	return err
}
