package store

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/database"
	"github.com/gantry-sim/gantry/internal/arena/game"
)

// writer runs the statements of one transaction, whose first parameter is the slot. It stops at the first error.
type writer struct {
	tx       *sql.Tx
	slot     uint16
	prepared map[string]*sql.Stmt // which the transaction closes
	err      error
}

func (s *Store) write(change func(*writer)) error {
	return s.explain(database.Update(s.db, func(tx *sql.Tx) error {
		w := &writer{tx: tx, slot: s.slot, prepared: map[string]*sql.Stmt{}}
		change(w)
		return w.err
	}))
}

func (w *writer) run(query string, args ...any) {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
	if w.err == nil {
		_, w.err = w.prepared[query].Exec(append([]any{w.slot}, args...)...)
	}
}

func (w *writer) change(c game.Change) {
	switch r, s := c.Region, c.Standing; {
	case s != nil && c.Deleted:
		w.run("DELETE FROM scores WHERE slot = ? AND account = ?", s.Account)
	case s != nil:
		w.run("REPLACE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?)", s.Account, s.Name, s.Team, s.Kills, s.Deaths, s.Crashes, s.Mission)
	case r != nil && c.Deleted:
		w.run("DELETE FROM regions WHERE slot = ? AND galaxy = ? AND id = ?", c.Galaxy, r.ID)
	case r != nil:
		w.run(`INSERT INTO regions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
			ON CONFLICT DO UPDATE SET name = ?4, team = ?5, min_x = ?6, min_y = ?7, max_x = ?8, max_y = ?9, spawn = ?10`,
			c.Galaxy, r.ID, r.Name, r.Team, r.Left, r.Top, r.Right, r.Bottom, r.Spawn)
	case c.Deleted:
		w.run("DELETE FROM units WHERE slot = ? AND key = ?", chart.Key(c.Unit))
	default:
		w.run("INSERT INTO units VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET galaxy = ?3, xml = ?4", chart.Key(c.Unit), c.Galaxy, c.XML)
	}
}

// Save stores a tick and the changes up to it, all or none. They are on the disk when it returns.
func (s *Store) Save(tick int64, changes []game.Change) error {
	newest := map[uint32]int{} // only an account's last line counts
	for i, c := range changes {
		if c.Standing != nil {
			newest[c.Standing.Account] = i
		}
	}
	return s.write(func(w *writer) {
		edited := false
		for i, c := range changes {
			if edited = edited || c.Standing == nil; c.Standing == nil || newest[c.Standing.Account] == i {
				w.change(c)
			}
		}
		w.run("UPDATE universes SET tick = ?2, edited = edited OR ?3 WHERE slot = ?1", tick, edited)
	})
}

func digest(m *chart.Map) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(m.XML()))) }

// Began reports whether the stored map is this one, or was until it was edited.
func (s *State) Began(m *chart.Map) bool { return s.source == digest(m) }

// Holds reports whether the stored map is this one now.
func (s *State) Holds(m *chart.Map) bool { return s.Map != nil && digest(s.Map) == digest(m) }

// Import replaces the map. The scores and the tick stay.
func (s *Store) Import(m *chart.Map) error {
	head := *m
	head.Galaxies = slices.Clone(m.Galaxies)
	for i := range head.Galaxies {
		head.Galaxies[i].Units, head.Galaxies[i].Regions = nil, nil
	}
	return s.write(func(w *writer) {
		w.run("INSERT INTO universes VALUES (?1, ?2, ?3, 0, 0) ON CONFLICT DO UPDATE SET head = ?2, source = ?3, edited = 0", head.XML(), digest(m))
		w.run("DELETE FROM units WHERE slot = ?")
		w.run("DELETE FROM regions WHERE slot = ?")
		for i, g := range m.Galaxies {
			for _, u := range g.Units {
				w.change(game.Change{Galaxy: uint8(i), Unit: u.Name, XML: u.XML()})
			}
			for k := range g.Regions {
				w.change(game.Change{Galaxy: uint8(i), Region: &g.Regions[k]})
			}
		}
	})
}
