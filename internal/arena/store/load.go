package store

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/database"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Load reads the universe. It checks the map as a file's is checked, since anyone can edit a database.
func (s *Store) Load() (*State, error) {
	state := new(State)
	err := database.Update(s.db, func(tx *sql.Tx) error {
		var head string
		err := tx.QueryRow("SELECT head, source, edited, tick FROM universes WHERE slot = ?", s.slot).Scan(&head, &state.source, &state.Edited, &state.Tick)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if state.Map, err = chart.Parse("its map", []byte(head)); err != nil {
			return err
		}
		return errors.Join(
			s.each(tx, "SELECT galaxy, key, xml FROM units WHERE slot = ? ORDER BY rowid", state.addUnit),
			s.each(tx, "SELECT galaxy, id, name, team, min_x, min_y, max_x, max_y, spawn FROM regions WHERE slot = ? ORDER BY rowid", state.addRegion),
			s.each(tx, "SELECT account, name, team, kills, deaths, crashes, mission FROM scores WHERE slot = ? ORDER BY account", state.addStanding))
	})
	if err != nil {
		return nil, s.explain(err)
	}
	return state, nil
}

func (s *Store) each(tx *sql.Tx, query string, read func(*sql.Rows) error) error {
	rows, err := tx.Query(query, s.slot)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *State) checkGalaxy(id uint8) error {
	if int(id) >= len(s.Map.Galaxies) {
		return fmt.Errorf("there is no galaxy %d", id)
	}
	return nil
}

func (s *State) addUnit(row *sql.Rows) error {
	var galaxy uint8
	var key, xml string
	if err := row.Scan(&galaxy, &key, &xml); err != nil {
		return err
	}
	u, err := chart.ParseUnit(xml)
	if err == nil && chart.Key(u.Name) != key {
		err = fmt.Errorf("its XML names it %q", u.Name)
	}
	if err == nil {
		err = errors.Join(s.checkGalaxy(galaxy), s.Map.CheckUnit(u))
	}
	if err != nil {
		return fmt.Errorf("the unit %.80q: %w", key, err)
	}
	s.Map.Galaxies[galaxy].Units = append(s.Map.Galaxies[galaxy].Units, u)
	return nil
}

func (s *State) addRegion(row *sql.Rows) error {
	var galaxy uint8
	var r wire.Region
	if err := row.Scan(&galaxy, &r.ID, &r.Name, &r.Team, &r.Left, &r.Top, &r.Right, &r.Bottom, &r.Spawn); err != nil {
		return err
	}
	if err := errors.Join(s.checkGalaxy(galaxy), s.Map.CheckRegion(&r)); err != nil {
		return fmt.Errorf("the region %d: %w", r.ID, err)
	}
	s.Map.Galaxies[galaxy].Regions = append(s.Map.Galaxies[galaxy].Regions, r)
	return nil
}

func (s *State) addStanding(row *sql.Rows) error {
	var line wire.Standing
	if err := row.Scan(&line.Account, &line.Name, &line.Team, &line.Kills, &line.Deaths, &line.Crashes, &line.Mission); err != nil {
		return err
	}
	if !wire.ValidAccount(line.Name) {
		return fmt.Errorf("the scores of account %d have the name %.80q; a name is %s", line.Account, line.Name, wire.AccountRule)
	}
	s.Standings = append(s.Standings, line)
	return nil
}
