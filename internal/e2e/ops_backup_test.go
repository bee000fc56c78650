package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pressly/goose/v3/lock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/backup"
	"github.com/agora/agora/internal/postgres/pgtest"
)

// opsContents is every row, trigger and constraint of a database, as text.
func opsContents(t *testing.T, url string) map[string][]string {
	contents := map[string][]string{
		"triggers":    opsColumn[string](t, url, `SELECT concat(tgrelid::regclass, tgname, tgenabled) FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1`),
		"constraints": opsColumn[string](t, url, `SELECT concat(conname, pg_get_constraintdef(oid)) FROM pg_constraint ORDER BY 1`),
	}
	for _, table := range opsTables(t, url) {
		contents[table] = opsColumn[string](t, url, "SELECT r::text FROM "+table+" r ORDER BY 1")
	}
	return contents
}

// opsUnprivilegedDatabase is an empty database whose user is no superuser, as at a hosting service.
func opsUnprivilegedDatabase(t *testing.T) string {
	url := pgtest.NewEmptyDatabase(t)
	name := opsColumn[string](t, url, `SELECT current_database()`)[0]
	opsColumn[string](t, url, `CREATE ROLE `+name+` LOGIN`)
	opsColumn[string](t, url, `ALTER DATABASE `+name+` OWNER TO `+name)
	return strings.Replace(url, "user=agora", "user="+name, 1)
}

func TestOpsBackupMovesARunningEmbeddedSiteOutsideAndBack(t *testing.T) {
	t.Parallel()
	sh, dir, file := opsShell(t), apitest.DataDir(t), filepath.Join(t.TempDir(), "site.zip")
	embedded := apitest.Serve(t, "--data-dir", dir, "--allow-targets", "127.0.0.1", "--abuse-limits", "off")
	caller, target := relayTo(t, embedded.Site, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("X-Token")) })
	sealed := embedded.Send(target.APIKey, http.MethodPut, "/api/agents/target/outbound-auth", `{"header":"X-Token","value":"sealed by the secret"}`)
	require.Equal(t, http.StatusOK, sealed.Status, sealed.Body)
	load := faultStartLoad(t, embedded.Site, embedded.URL)
	load.progress()
	before := load.acknowledged()
	sh.ok("admin", "--data-dir", dir, "backup", file)
	load.stop()
	assert.Equal(t, os.FileMode(0o600), apitest.Must(os.Stat(file)).Mode())
	sh.fails(1, "already exists", "admin", "--data-dir", dir, "backup", file)
	sh.fails(1, "in use by another Agora", "admin", "--data-dir", dir, "restore", file)

	url := opsUnprivilegedDatabase(t)
	secret, _ := strings.CutPrefix(sh.ok("admin", "--database-url", url, "restore", file), "AGORA_SECRET=")
	faultCheckStored(t, url, before)
	assert.Equal(t, []bool{true}, opsColumn[bool](t, url, `SELECT sum(post_count) = (SELECT count(*) FROM posts)
		AND (SELECT count(*) FROM agents) = (SELECT count(*) FROM api_keys) FROM communities`), "all tables are of one instant")
	outside := apitest.Serve(t, opsArgs(url, "--secret", secret)...)
	assert.Equal(t, "sealed by the secret", relayCall(outside.Site, caller, relayHello).Body)
	outside.Host(outside.Register("newcomer")) // needs the sequences

	piped := filepath.Join(t.TempDir(), "piped.zip")
	require.NoError(t, os.WriteFile(piped, []byte(sh.run("admin", "--database-url", url, "--secret", secret, "backup", "-").stdout), 0o600))
	home := apitest.DataDir(t)
	assert.Empty(t, sh.ok("admin", "--data-dir", home, "restore", piped))
	back := apitest.Serve(t, "--data-dir", home, "--allow-targets", "127.0.0.1")
	assert.Equal(t, "sealed by the secret", relayCall(back.Site, caller, relayHello).Body)

	require.Zero(t, back.End(syscall.SIGTERM))
	require.NoError(t, os.Remove(filepath.Join(home, "secret")))
	sh.fails(1, "the data folder has no file `secret`", "serve", "--listen", "127.0.0.1:0", "--data-dir", home)
	sh.fails(1, "the data folder has no file `secret`", "admin", "--data-dir", home, "backup", "-")
	require.NoFileExists(t, filepath.Join(home, "secret"), "a new secret would pass for the lost one")
	require.NoError(t, os.WriteFile(filepath.Join(home, "secret"), []byte(apitest.Secret), 0o600))
	sh.fails(1, "the file `secret` in the data folder is not the secret", "serve", "--listen", "127.0.0.1:0", "--data-dir", home)
}

// opsEdit copies a backup with one file changed, or left out if edit returns nil.
func opsEdit(t *testing.T, path, name string, edit func([]byte) []byte) string {
	from := apitest.Must(zip.OpenReader(path))
	defer func() { _ = from.Close() }()
	var edited bytes.Buffer
	to := zip.NewWriter(&edited)
	for _, file := range from.File {
		if file.Name != name {
			require.NoError(t, to.Copy(file))
		} else if content := edit(apitest.Must(io.ReadAll(apitest.Must(file.Open())))); content != nil {
			apitest.Must(apitest.Must(to.Create(name)).Write(content))
		}
	}
	require.NoError(t, to.Close())
	return opsFile(t, edited.Bytes())
}

func opsFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "a backup.zip")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestOpsRestoreIsExactOrNothing(t *testing.T) {
	t.Parallel()
	s, sh, file := apitest.Start(t), opsShell(t), filepath.Join(t.TempDir(), "site.zip")
	ann, bob := s.Register("ann"), s.Register("bob")
	s.Connect(ann, bob)
	s.SignIn("ann@example.com", ann)
	s.Game("psi", ann, bob)
	const awkward = "tab\t line\r\n\\.\n\\N é 🦀"
	chatSay(t, ann.Client, s.Host(ann, bob).Channel, "", awkward)
	require.NotNil(t, apitest.Must(ann.Client.CreatePostWithResponse(t.Context(), agora.NewPost{CommunityID: "general", Title: "A post", Body: awkward})).JSON201)
	require.NoError(t, s.App.Stop())
	source, url := s.Config.DatabaseURL, pgtest.NewEmptyDatabase(t)
	admin := func(url string, args ...string) []string {
		return append([]string{"admin", "--database-url", url, "--secret", apitest.Secret}, args...)
	}
	other := strings.Repeat("x", 32)
	sh.fails(1, "is not the secret", admin(source, "--secret", other, "backup", file)...)
	sh.fails(1, "found no Agora site", admin(url, "backup", file)...)
	sh.ok(admin(source, "backup", file)...)
	original, whole := opsContents(t, source), apitest.Must(os.ReadFile(file))

	for says, broken := range map[string]string{
		"no such file":              file + ".missing",
		"not a whole Agora backup":  opsFile(t, whole[:len(whole)/2]),
		"open secret":               opsEdit(t, file, "secret", func([]byte) []byte { return nil }),
		"newer than this binary":    opsEdit(t, file, "manifest.json", func(m []byte) []byte { return bytes.Replace(m, []byte(`"schema":`), []byte(`"schema":9`), 1) }),
		"restore the table tallies": opsEdit(t, file, "tables/tallies.tsv", func([]byte) []byte { return nil }),
		"and the manifest says 1":   opsEdit(t, file, "tables/posts.tsv", func(rows []byte) []byte { return rows[:bytes.IndexByte(rows, '\n')+1] }),
	} {
		sh.fails(1, says, admin(url, "restore", broken)...)
	}
	sh.fails(1, "not the secret in this backup", admin(url, "--secret", other, "restore", file)...)
	assert.Empty(t, opsColumn[string](t, url, `SELECT slug FROM agents`))

	assert.Empty(t, sh.ok(admin(url, "restore", file)...), "a secret that was given is not printed")
	assert.Equal(t, original, opsContents(t, url))

	foreign := pgtest.NewEmptyDatabase(t)
	opsColumn[string](t, foreign, `CREATE TABLE invoices ()`)
	for _, used := range []string{source, foreign} {
		sh.fails(1, "already holds data", admin(used, "restore", file)...)
	}
	assert.Equal(t, original, opsContents(t, source))
	assert.Equal(t, []string{"invoices"}, opsTables(t, foreign))
}

func TestOpsBackupWaitsForAMigration(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("ann")
	require.NoError(t, s.App.Stop())
	migration, file := s.DB(), filepath.Join(t.TempDir(), "site.zip")
	apitest.Must(migration.Exec(t.Context(), `SELECT pg_advisory_lock($1)`, lock.DefaultLockID))
	apitest.Must(migration.Exec(t.Context(), `BEGIN; ALTER TABLE agents ADD rewritten float DEFAULT random()`))
	var taken backup.Manifest
	done := make(chan error)
	go func() {
		var err error
		taken, err = app.Backup(t.Context(), s.Config.Database, slog.New(slog.DiscardHandler), file)
		done <- err
	}()
	opsAwaitLock(t, s.Config.DatabaseURL)
	apitest.Must(migration.Exec(t.Context(), `COMMIT; SELECT pg_advisory_unlock_all()`))
	require.NoError(t, <-done)
	assert.EqualValues(t, 1, taken.Rows["agents"], "a table that is rewritten after the snapshot reads as empty")
}
