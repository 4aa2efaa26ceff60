// Package database opens the arena's SQLite file, and brings its tables up to date.
package database

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// applicationID marks a file as Gantry's: "Gtry".
const applicationID = 0x47747279

// Why a file is refused. It is left as it was.
var (
	ErrForeign = errors.New("it is not a Gantry arena's database; name another file")
	ErrNewer   = errors.New("a newer Gantry wrote it; upgrade, or name another file")
)

// Open opens or makes a file, which several parts and processes may share. Each part has its own
// tables and its own version: the number of its migrations that have run. A migration is SQL, and
// never changes once it is released. The empty path is a database in memory.
//
// A commit is on the disk when it returns. There is one connection, so close rows before the next query.
func Open(path, part string, migrations []string) (*sql.DB, error) {
	source, err := sourceName(path)
	if err != nil {
		return nil, fmt.Errorf("the arena's database: %w", err)
	}
	db, err := sql.Open("sqlite", source+"?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(full)&_pragma=foreign_keys(on)")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	db.SetMaxOpenConns(1)
	if err = migrate(db, part, migrations); err == nil {
		err = useWAL(db)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, explain(err))
	}
	return db, nil
}

// useWAL lets readers work beside a writer. For this one statement SQLite may not wait for a busy file.
func useWAL(db *sql.DB) error {
	const tries, pause = 1000, 10 * time.Millisecond
	for try := 1; ; try++ {
		_, err := db.Exec("PRAGMA journal_mode = WAL")
		if code(err) != codes.SQLITE_BUSY || try == tries {
			return err
		}
		time.Sleep(pause)
	}
}

// code returns SQLite's primary result code, or 0.
func code(err error) int {
	if e := new(sqlite.Error); errors.As(err, &e) {
		return e.Code() & 0xFF
	}
	return 0
}

func explain(err error) error {
	switch code(err) {
	case codes.SQLITE_NOTADB:
		return ErrForeign
	case codes.SQLITE_CORRUPT:
		return fmt.Errorf("it is damaged; restore a copy, or name another file (%w)", err)
	}
	return err
}

// sourceName makes a missing file, for its owner alone since it holds secrets, and returns its URI.
func sourceName(path string) (string, error) {
	if path == "" {
		return ":memory:", nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	// Closing any descriptor of a file drops the process's locks on it, so one that exists is not opened here.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		var f *os.File
		if f, err = os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
			err = f.Close()
		} else if errors.Is(err, os.ErrExist) {
			err = nil
		}
	case err == nil && !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a file", path)
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return uri.String(), err
}

func migrate(db *sql.DB, part string, migrations []string) error {
	return Update(db, func(tx *sql.Tx) error {
		var id, tables, version int
		err := tx.QueryRow("SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id").Scan(&id, &tables)
		switch {
		case err != nil:
		case id == 0 && tables == 0:
			_, err = tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; CREATE TABLE versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT", applicationID))
		case id != applicationID:
			err = ErrForeign
		}
		if err == nil {
			err = tx.QueryRow("SELECT coalesce(max(version), 0) FROM versions WHERE part = ? AND version > 0", part).Scan(&version)
		}
		if err != nil || version == len(migrations) {
			return err
		}
		if version > len(migrations) {
			return fmt.Errorf("its %s tables are of version %d, and this Gantry reads up to %d: %w", part, version, len(migrations), ErrNewer)
		}
		for i, migration := range migrations[version:] {
			if _, err := tx.Exec(migration); err != nil {
				return fmt.Errorf("bringing its %s tables to version %d: %w", part, version+i+1, err)
			}
		}
		_, err = tx.Exec("INSERT OR REPLACE INTO versions VALUES (?, ?)", part, len(migrations))
		return err
	})
}

// Update runs change in a transaction, and commits unless it fails.
func Update(db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // harmless after a commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}
