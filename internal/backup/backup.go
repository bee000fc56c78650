// Package backup copies a whole site to a file and back.
//
// It needs no pg_dump, which may be missing or of another version, and no superuser. A backup is a zip of
// each table in COPY's text format, the server secret, and a manifest. The schema comes from the migrations.
// Its statements are made from the catalog, and so cannot go through sqlc.
package backup

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3/lock"

	"github.com/agora/agora/internal/secret"
)

const (
	manifestFile = "manifest.json"
	secretFile   = "secret"
	versionTable = "goose_db_version"

	// The text of values must not depend on a server's settings, nor a long copy end at its timeouts.
	portableSession = `SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres';
		SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`
	selectTables    = `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename <> '` + versionTable + `' ORDER BY 1`
	selectVersion   = `SELECT max(version_id) FROM ` + versionTable
	selectSequences = `SELECT coalesce(json_object_agg(sequencename, last_value), '{}') FROM pg_sequences
		WHERE schemaname = current_schema() AND last_value IS NOT NULL AND NOT starts_with(sequencename, '` + versionTable + `')`
)

// Manifest says what a backup holds.
type Manifest struct {
	TakenAt   time.Time        `json:"taken_at"`
	Schema    int64            `json:"schema"`
	Rows      map[string]int64 `json:"rows"` // by table
	Sequences map[string]int64 `json:"sequences"`
}

func (m Manifest) String() string {
	var rows int64
	for _, n := range m.Rows {
		rows += n
	}
	return fmt.Sprintf("%d rows in %d tables, as of %s", rows, len(m.Rows), m.TakenAt.Format(time.RFC3339))
}

// Write copies the database as it is at one instant, and holds up no reader or writer.
func Write(ctx context.Context, conn *pgx.Conn, serverSecret secret.Secret, to io.Writer) (Manifest, error) {
	m := Manifest{TakenAt: time.Now().UTC(), Rows: map[string]int64{}}
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, fill func(io.Writer) error) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: m.TakenAt}
		header.SetMode(0o600)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return fill(file)
	}
	// A table that a migration rewrote after the snapshot would read as empty.
	// So migrations are kept out by their own lock, until the tables are locked.
	if _, err := conn.Exec(ctx, fmt.Sprintf("%s; SELECT pg_advisory_lock_shared(%d)", portableSession, lock.DefaultLockID)); err != nil {
		return m, err
	}
	err := pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, portableSession); err != nil {
			return err
		}
		tables, err := dataTables(ctx, tx)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, forEach(tables, "LOCK TABLE $table IN ACCESS SHARE MODE;")+"SELECT pg_advisory_unlock_all()"); err != nil {
			return err
		}
		for _, table := range tables {
			if err := add(fileOf(table), func(file io.Writer) error {
				copied, err := conn.PgConn().CopyTo(ctx, file, "COPY "+quote(table)+" TO STDOUT (HEADER)")
				m.Rows[table] = copied.RowsAffected()
				return err
			}); err != nil {
				return fmt.Errorf("copy the table %s: %w", table, err)
			}
		}
		return errors.Join(tx.QueryRow(ctx, selectVersion).Scan(&m.Schema), tx.QueryRow(ctx, selectSequences).Scan(&m.Sequences))
	})
	if err != nil {
		return m, err
	}
	return m, errors.Join(
		add(secretFile, func(file io.Writer) error { _, err := file.Write(serverSecret); return err }),
		add(manifestFile, func(file io.Writer) error { return json.NewEncoder(file).Encode(m) }),
		archive.Close(),
	)
}

func fileOf(table string) string { return "tables/" + table + ".tsv" }

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

// forEach repeats a statement with each table in the place of $table.
func forEach(tables []string, statement string) (all string) {
	for _, table := range tables {
		all += strings.ReplaceAll(statement, "$table", quote(table))
	}
	return all
}

func dataTables(ctx context.Context, tx pgx.Tx) ([]string, error) {
	rows, _ := tx.Query(ctx, selectTables) // CollectRows returns its error
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
