package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/internal/secret"
	"github.com/agora/agora/internal/store"
)

// Foreign keys are checked once, after the load, so tables can come in any order.
const selectForeignKeys = `SELECT
	string_agg(format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname), ''),
	string_agg(format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid)), '')
	FROM pg_constraint WHERE contype = 'f' AND connamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())`

var errInUse = errors.New("the database already holds data, and is left untouched; restore into a new --data-dir or an empty database")

// Archive is an open backup.
type Archive struct {
	Manifest
	Secret secret.Secret
	files  *zip.ReadCloser
}

// Open reads the head of a backup, and refuses one that this binary cannot restore.
func Open(path string) (*Archive, error) {
	files, err := zip.OpenReader(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole Agora backup: %w", path, err)
	}
	a := &Archive{files: files}
	manifest, manifestErr := fs.ReadFile(files, manifestFile)
	a.Secret, err = fs.ReadFile(files, secretFile)
	if err = errors.Join(manifestErr, err); err == nil {
		err = json.Unmarshal(manifest, &a.Manifest)
	}
	switch known := store.SchemaVersion(); {
	case err != nil:
		err = fmt.Errorf("%s is not a whole Agora backup: %w", path, err)
	case a.Schema > known:
		err = fmt.Errorf("the backup is newer than this binary: its schema is version %d, and this Agora knows up to %d; run a newer Agora", a.Schema, known)
	default:
		return a, nil
	}
	return nil, errors.Join(err, files.Close())
}

// Close closes the file.
func (a *Archive) Close() error { return a.files.Close() }

// Restore loads all of the backup or none of it, into a database that no Agora has served from.
// The schema is left at the backup's version, for the next start to migrate.
func (a *Archive) Restore(ctx context.Context, conn *pgx.Conn, log *slog.Logger) error {
	if err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return a.checkUnused(ctx, tx) }); err != nil {
		return err
	}
	if err := store.Migrate(ctx, conn.Config(), a.Schema, log); err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		// A server that starts now must write its secret's fingerprint, and so waits.
		if _, err := tx.Exec(ctx, portableSession+"; LOCK TABLE settings"); err != nil {
			return err
		}
		if err := a.checkUnused(ctx, tx); err != nil {
			return err
		}
		return a.load(ctx, tx, log)
	})
}

// checkUnused accepts an empty database, and the bare schema that a failed restore leaves.
func (a *Archive) checkUnused(ctx context.Context, tx pgx.Tx) error {
	tables, err := dataTables(ctx, tx)
	if err != nil || len(tables) == 0 {
		return err
	}
	used := !slices.Contains(tables, "settings") || !slices.Contains(tables, "agents")
	if !used {
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM settings) OR EXISTS (SELECT FROM agents) OR (`+selectVersion+`) > $1`, a.Schema).Scan(&used)
	}
	if used {
		return errInUse
	}
	return err
}

func (a *Archive) load(ctx context.Context, tx pgx.Tx, log *slog.Logger) error {
	tables, err := dataTables(ctx, tx)
	if err != nil {
		return err
	}
	for table := range a.Rows {
		if !slices.Contains(tables, table) {
			log.Warn("left out a table of the backup that is not Agora's", "table", table)
		}
	}
	var dropKeys, addKeys string
	if err := tx.QueryRow(ctx, selectForeignKeys).Scan(&dropKeys, &addKeys); err != nil {
		return err
	}
	// Triggers would count again what the rows already count, and migrations seed rows that the backup holds too.
	if _, err := tx.Exec(ctx, dropKeys+forEach(tables, "ALTER TABLE $table DISABLE TRIGGER USER; TRUNCATE $table;")); err != nil {
		return err
	}
	for _, table := range tables {
		if err := a.loadTable(ctx, tx, table); err != nil {
			return fmt.Errorf("restore the table %s: %w", table, err)
		}
	}
	for name, last := range a.Sequences {
		if _, err := tx.Exec(ctx, "SELECT setval(to_regclass($1), $2)", quote(name), last); err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, addKeys+forEach(tables, "ALTER TABLE $table ENABLE TRIGGER USER; ANALYZE $table;"))
	return err
}

func (a *Archive) loadTable(ctx context.Context, tx pgx.Tx, table string) error {
	file, err := a.files.Open(fileOf(table))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	copied, err := tx.Conn().PgConn().CopyFrom(ctx, file, "COPY "+quote(table)+" FROM STDIN (HEADER MATCH)")
	if err == nil && copied.RowsAffected() != a.Rows[table] {
		return fmt.Errorf("it has %d rows, and the manifest says %d", copied.RowsAffected(), a.Rows[table])
	}
	return err
}
