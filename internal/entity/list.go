package entity

import (
	"net/netip"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

// Report is an entity as it is reckoned to be, with no smoothing.
type Report struct {
	ig.Model
	Entity    dis.ID
	Force     uint8
	Reckoning dis.Model
	Silence   time.Duration // since its last PDU
	InRange   bool
}

// List reports every entity, in range or not, oldest first.
func (t *Table) List(now time.Time) []Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	reports := make([]Report, 0, len(t.list))
	for _, e := range t.list {
		if !t.alive(e, now) {
			continue
		}
		m := ig.Model{
			ID: e.id, Type: ig.Type(e.state.Type), Name: e.name, Motion: e.track.At(e.age(now)), Appearance: e.state.Appearance,
			Joints: appendJoints(nil, e.freedoms, e.partsAge(now), 0),
		}
		reports = append(reports, Report{m, e.key.id, e.state.Force, e.state.Model, max(now.Sub(e.heard), 0), t.near(m.Pos, 1)})
	}
	return reports
}

// Application is one simulator in the exercise.
type Application struct {
	ID       dis.ID // with number 0
	From     netip.AddrPort
	Version  uint8
	Entities int
}

// Applications lists those that have entities, oldest first.
func (t *Table) Applications(now time.Time) []Application {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []Application
	places := map[dis.ID]int{}
	for _, e := range t.list {
		if !t.alive(e, now) {
			continue
		}
		id := dis.ID{Site: e.key.id.Site, Application: e.key.id.Application}
		i, known := places[id]
		if !known {
			i, places[id] = len(all), len(all)
			all = append(all, Application{ID: id, From: e.from, Version: e.state.Version})
		}
		all[i].Entities++
	}
	return all
}
