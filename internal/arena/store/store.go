// Package store keeps a universe's map, scores and tick in SQLite. Several universes and a proxy may share a file.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/database"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const part = "universe"

// migrations never change once they are released; their count is the format's version. Units and
// regions are in the order of their rowids.
var migrations = []string{`
CREATE TABLE universes (
	slot   INTEGER PRIMARY KEY,
	head   TEXT NOT NULL,    -- the map's XML, less its units and regions
	source TEXT NOT NULL,    -- SHA-256 of the map as it was imported
	edited INTEGER NOT NULL, -- since then
	tick   INTEGER NOT NULL
) STRICT;
CREATE TABLE units (
	slot INTEGER NOT NULL REFERENCES universes, key TEXT NOT NULL, galaxy INTEGER NOT NULL, xml TEXT NOT NULL,
	PRIMARY KEY (slot, key)
) STRICT;
CREATE TABLE regions (
	slot INTEGER NOT NULL REFERENCES universes, galaxy INTEGER NOT NULL, id INTEGER NOT NULL, name TEXT NOT NULL, team INTEGER NOT NULL,
	min_x REAL NOT NULL, min_y REAL NOT NULL, max_x REAL NOT NULL, max_y REAL NOT NULL, spawn INTEGER NOT NULL,
	PRIMARY KEY (slot, galaxy, id)
) STRICT;
CREATE TABLE scores (
	slot INTEGER NOT NULL REFERENCES universes, account INTEGER NOT NULL, name TEXT NOT NULL, team INTEGER NOT NULL,
	kills INTEGER NOT NULL, deaths INTEGER NOT NULL, crashes INTEGER NOT NULL, mission INTEGER NOT NULL,
	PRIMARY KEY (slot, account)
) STRICT;
`}

// Store is one universe's part of a file.
type Store struct {
	path     string
	slot     uint16
	db, lock *sql.DB
}

// State is a universe as it was left.
type State struct {
	Map       *chart.Map // nil if none has been imported
	Edited    bool       // since its import
	Standings []wire.Standing
	Tick      int64

	source string
}

// Open opens or makes a file, for the one process that may run a slot's universe from it. The empty path is memory.
func Open(path string, slot uint16) (*Store, error) {
	db, err := database.Open(path, part, migrations)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, slot: slot, db: db}
	if path != "" {
		if err := s.claim(); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// claim has SQLite lock an empty file, which works on every system and ends with the process.
func (s *Store) claim() error {
	path, err := filepath.EvalSymlinks(s.path)
	if err == nil {
		path, err = filepath.Abs(fmt.Sprintf("%s-%d.lock", path, s.slot))
	}
	if err == nil {
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
		s.lock, err = sql.Open("sqlite", uri.String())
	}
	if err == nil {
		_, err = s.lock.Exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
	}
	if e := new(sqlite.Error); errors.As(err, &e) && e.Code()&0xFF == codes.SQLITE_BUSY {
		return fmt.Errorf("universe %d of %s is running already; stop it, or choose another slot or file", s.slot, s.path)
	}
	return s.explain(err)
}

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: universe %d: %w", s.path, s.slot, err)
}

// Close lets another process have the slot.
func (s *Store) Close() error {
	err := s.db.Close()
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
	return err
}

// Peek reads a universe that may be running.
func Peek(path string, slot uint16) (*State, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	db, err := database.Open(path, part, migrations)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return (&Store{path: path, slot: slot, db: db}).Load()
}
