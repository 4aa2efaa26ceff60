package part

import (
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Transfer pumps a resource into a part from another, whatever the crossfeed between them.
type Transfer struct {
	Number   int     `cfg:"number" range:"1,"` // counts the part's transfers from 1
	From     string  `cfg:"from,required"`
	Resource string  `cfg:"resource,required"`
	Left     float64 `cfg:"left" range:"0,"` // units; 0 once it has ended
	Moved    float64 `cfg:"moved" range:"0,"`
}

const (
	// MaxTransfers is how many a part remembers, running or not.
	MaxTransfers = 256
	fillTime     = 10 // s that a transfer takes to fill an empty tank, as in the game
)

// pump is a running transfer, with its tanks found.
type pump struct {
	*Transfer
	from, to *resource.Tank
}

// CanTransfer says why a resource cannot be pumped into p from source, or returns nil.
func (p *Part) CanTransfer(source *Part, name string) error {
	switch {
	case source.Assembly != p.Assembly:
		return fmt.Errorf("%s and %s are not on the same vessel", source.ID, p.ID)
	case source == p:
		return fmt.Errorf("%s is both the source and the destination", p.ID)
	case source.Tank(name) == nil:
		return fmt.Errorf("the source, %s, has no tank of %s", source.ID, name)
	case p.Tank(name) == nil:
		return fmt.Errorf("the destination, %s, has no tank of %s", p.ID, name)
	case len(p.Transfers) >= MaxTransfers && !slices.ContainsFunc(p.Transfers, Transfer.Ended):
		return fmt.Errorf("%s already has %d transfers running", p.ID, MaxTransfers)
	}
	return nil
}

// Ended reports whether it has finished or was stopped.
func (t Transfer) Ended() bool { return t.Left == 0 }

// StartTransfer pumps up to so many units into p, until a tank is empty, full or locked, or the two
// parts are separated. It does nothing if CanTransfer objects.
func (p *Part) StartTransfer(source *Part, name string, units float64) {
	if p.CanTransfer(source, name) != nil {
		return
	}
	number := p.NextTransfer()
	if i := slices.IndexFunc(p.Transfers, Transfer.Ended); len(p.Transfers) >= MaxTransfers {
		p.Transfers = slices.Delete(p.Transfers, i, i+1)
	}
	p.Transfers = append(p.Transfers, Transfer{Number: number, From: source.ID, Resource: name, Left: units})
	p.Assembly.Replumb()
}

// NextTransfer is the number that the next transfer into p will get.
func (p *Part) NextTransfer() int {
	if n := len(p.Transfers); n > 0 {
		return p.Transfers[n-1].Number + 1
	}
	return 1
}

// Transfer finds one of the transfers into p by its number, or returns nil.
func (p *Part) Transfer(number int) *Transfer {
	if i := slices.IndexFunc(p.Transfers, func(t Transfer) bool { return t.Number == number }); i >= 0 {
		return &p.Transfers[i]
	}
	return nil
}

// connectPumps finds the tanks of the running transfers, and ends those whose source has left.
func (a *Assembly) connectPumps() {
	a.pumps = nil
	for _, p := range a.Parts {
		for i := range p.Transfers {
			t := &p.Transfers[i]
			if t.Ended() {
				continue
			}
			k := slices.IndexFunc(a.Parts, func(q *Part) bool { return q.ID == t.From && q != p })
			if k < 0 || a.Parts[k].Tank(t.Resource) == nil || p.Tank(t.Resource) == nil {
				t.Left = 0
				continue
			}
			a.pumps = append(a.pumps, pump{t, a.Parts[k].Tank(t.Resource), p.Tank(t.Resource)})
		}
	}
}

// runPumps moves a tick's worth between settled tanks, and returns its mass in kg.
func (a *Assembly) runPumps(dt float64) (moved float64) {
	for _, p := range a.pumps {
		most, step := min(p.Left, p.from.Amount, p.to.Max-p.to.Amount), p.to.Max*dt/fillTime
		if p.from.Locked || p.to.Locked {
			most = 0
		}
		if p.Left -= step; most <= step {
			step, p.Left = most, 0
		}
		p.from.Amount, p.to.Amount, p.Moved = p.from.Amount-step, min(p.to.Max, p.to.Amount+step), p.Moved+step
		moved += step * p.to.Def.Density
	}
	a.pumps = slices.DeleteFunc(a.pumps, func(p pump) bool { return p.Ended() })
	a.network.Recount()
	return moved
}

func (p *Part) loadTransfers() error {
	for i, n := range p.Saved.Children("TRANSFER") {
		if i == MaxTransfers {
			return cfg.Errorf(n.Pos, "a part may have %d transfers", MaxTransfers)
		}
		p.Transfers = append(p.Transfers, Transfer{Number: p.NextTransfer()})
		if err := cfg.Unmarshal(n, &p.Transfers[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Part) saveTransfers(n *cfg.Node) error {
	for i := range p.Transfers {
		if err := cfg.Marshal(n.AddNode("TRANSFER"), &p.Transfers[i]); err != nil {
			return err
		}
	}
	return nil
}
