package cigi

import (
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// quarantine is how long an entity number rests before it is used again.
const quarantine = 2 * time.Second

// roster gives a generator's entities their numbers.
type roster struct {
	entities map[ig.ID]*sentEntity
	owners   map[uint16]ig.ID // of the numbers that are taken; None for an effect
	reserved map[uint16]bool
	highest  uint16
	graves   []grave // the numbers that have been given up, oldest first
	effects  []sentEffect
	serial   uint32 // of the last effect
	cursor   int    // in the scene's models
	sweep    int    // in graves
}

type sentEntity struct {
	schedule
	number  uint16
	seen    uint32 // the last frame whose scene had it
	control wire.EntityControl
	parts   []sentPart
	model   wire.Model
	values  []float32
}

type sentPart struct {
	class   uint32
	present bool // in the model's latest joints
	values  wire.Freedoms
	pending uint8 // a bit for each value that has changed since the entity was last at rest
}

func (p *sentPart) set(values wire.Freedoms) (changed bool) {
	for k, value := range values {
		if value != p.values[k] {
			p.values[k], changed = value, true
			p.pending |= 1 << k
		}
	}
	return changed
}

type sentEffect struct {
	ig.Effect
	number uint16
	serial uint32
	began  time.Time
	frames int
}

type grave struct {
	number uint16
	dug    time.Time
	told   int
	again  time.Time
}

func newRoster(t *tables) roster {
	r := roster{entities: map[ig.ID]*sentEntity{}, owners: map[uint16]ig.ID{}, reserved: map[uint16]bool{}}
	for _, number := range t.entities {
		r.reserved[number] = true
	}
	return r
}

// take finds a number for a model or an effect, and returns 0 if none is left.
func (r *roster) take(owner ig.ID, pinned uint16, now time.Time) (number uint16) {
	if _, taken := r.owners[pinned]; pinned != 0 && !taken {
		number = pinned
		r.graves = slices.DeleteFunc(r.graves, func(g grave) bool { return g.number == pinned })
	}
	for i := 0; number == 0 && i < len(r.graves) && now.Sub(r.graves[i].dug) >= quarantine; i++ {
		if !r.reserved[r.graves[i].number] {
			number = r.graves[i].number
			copy(r.graves[1:i+1], r.graves[:i])
			r.graves = r.graves[1:]
		}
	}
	for number == 0 && r.highest < math.MaxUint16 {
		if r.highest++; !r.reserved[r.highest] {
			number = r.highest
		}
	}
	if number != 0 {
		r.owners[number] = owner
	}
	return number
}

func (r *roster) release(number uint16, now time.Time) {
	if delete(r.owners, number); number != 0 {
		r.graves = append(r.graves, grave{number: number, dug: now})
	}
}
