package share

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// How far a free vessel may differ from the host's and count as the same.
const (
	sameVelocity = 0.01  // m/s
	sameAttitude = 0.001 // rad, and rad/s
	sameHandle   = 0.001
	sameLevel    = 0.01
)

// verdict is what a free vessel needs.
type verdict int

const (
	leave verdict = iota
	// A nudge mends speed, attitude and handles from the snapshot alone, and place if it is past the margin.
	nudge
	// The rest needs the vessel's whole state, which takes a round trip.
	restore
)

func (p *Peer) judge(own *sim.Shared, host *vehicle) verdict {
	a, b := &own.Motion, &host.Motion
	steady := float64(p.newest.Tick-host.handled) > p.speed() // for a second
	switch {
	case own.Shape != host.Shape || a.Frame != b.Frame || a.Standing != b.Standing || !near(own.Levels, host.Levels, sameLevel):
		return restore
	case host.rough && steady:
		return restore
	case a.Standing && !host.settled && a.Pos.Sub(b.Pos).Len() > p.margins.Stop:
		return restore
	}
	host.settled = a.Standing
	switch {
	case near(own.Handles, host.Handles, sameHandle) && (a.Standing || a.Pos.Sub(b.Pos).Len() <= p.margins.Running && sameFlight(a, b)):
		return leave
	case host.Piloted: // its autopilot has a state of its own
		return restore
	}
	return nudge
}

func sameFlight(a, b *sim.SharedMotion) bool {
	return a.Vel.Sub(b.Vel).Len() <= sameVelocity && a.Spin.Sub(b.Spin).Len() <= sameAttitude &&
		a.Attitude.Inverse().Mul(b.Attitude).Unit().RotationVector().Len() <= sameAttitude
}

func (p *Peer) reconcileFlight(past *moment) {
	var wanted []string
	for i := range past.states {
		own := &past.states[i]
		if own.Rail {
			continue
		}
		host := p.mirror.find(own.ID)
		switch {
		case host == nil:
			if p.world.Find(own.ID) != nil {
				wanted = append(wanted, own.ID) // the host will say whether it is gone
			}
			continue
		case host.missing || host.Rail || past.tick <= host.fresh:
		default:
			verdict := p.judge(own, host)
			if verdict == restore {
				wanted = append(wanted, own.ID)
			}
			// Until its whole state comes, a nudge keeps a vessel that is flown by hand close.
			if verdict == nudge || verdict == restore && own.Shape == host.Shape && !host.Piloted && !own.Motion.Standing && !host.Motion.Standing {
				p.nudge(host)
			}
		}
		host.compared = past.tick
	}
	for i := range p.mirror.vehicles {
		if v := &p.mirror.vehicles[i]; v.ID != "" && !v.Rail && !v.missing && v.compared != past.tick && past.tick > v.fresh {
			wanted = append(wanted, v.ID)
		}
	}
	if len(wanted) > 0 {
		p.want(wanted)
	}
}

// nudge flies a copy of the peer's own vessel from where the host had it, and takes the copy's motion.
func (p *Peer) nudge(host *vehicle) {
	w := p.world
	v := w.Find(host.ID)
	if v == nil {
		return
	}
	var root cfg.Node
	var now, should sim.Shared
	copied := w.Rehearsal(p.newest.Tick, w.Pieces)
	if v.Share(&now); now.Shape != host.Shape || v.SaveVessel(&root) != nil || copied.AddVessel(root.Nodes[0], p.defs) != nil {
		return // it has staged since, and the next snapshots will tell
	}
	if err := copied.Correct(&sim.Correction{States: []sim.Shared{host.Shared}}); err != nil {
		p.monitor.Fault("state", err.Error())
		return
	}
	p.replay(copied, p.newest.Applied)
	if copied.Find(host.ID) == nil {
		return
	}
	copied.Find(host.ID).Share(&should)
	a, b := &now.Motion, &should.Motion
	out := !a.Standing && a.Pos.Sub(b.Pos).Len() > p.margins.Running
	switch {
	case should.Shape != now.Shape || a.Standing != b.Standing || a.Frame != b.Frame:
		return
	case out:
		p.Corrections++
	case near(now.Handles, should.Handles, sameHandle) && (a.Standing || sameFlight(a, b)):
		return
	default:
		b.Pos = a.Pos
		p.Overwrites++
	}
	host.rough = !a.Standing
	p.correct(&sim.Correction{States: []sim.Shared{should}})
}

// restore builds free vessels as the host had them, from the peer's own parts, flies them to the
// present and puts them in the world.
func (p *Peer) restore(m *wire.Vessels) error {
	w := p.world
	root, err := unpack(m.Text)
	if age := w.Tick - m.Tick; err != nil || age < 0 || age > p.longestReplay() {
		return err // one that is too old or too new will be asked for again
	}
	copied := w.Rehearsal(m.Tick, m.Pieces)
	for _, n := range root.Children("VESSEL") {
		if p.owns(n) {
			if err = copied.AddVessel(n, p.defs); err == nil {
				continue
			}
			p.monitor.Fault("state", err.Error())
		}
		if host := p.mirror.find(n.Get("id")); host != nil {
			p.lack(host)
			m.Gone = append(m.Gone, host.ID) // another craft under the same id would only mislead
		}
	}
	p.replay(copied, m.Applied)
	c := sim.Correction{Pieces: copied.Pieces}
	if c.Vessels, err = copied.VesselsFor(w); err != nil {
		p.monitor.Fault("state", err.Error())
	}
	c.Remove = slices.DeleteFunc(m.Gone, func(id string) bool {
		own := w.Find(id)
		return own == nil || own.OnRails() || copied.Find(id) != nil
	})
	for _, v := range copied.Vessels {
		if host := p.mirror.find(v.ID); host != nil {
			host.fresh, host.rough = w.Tick, false
		}
		p.Corrections++
	}
	p.correct(&c)
	p.takeSeat()
	return nil
}

// owns reports whether every part of a vessel is one of the peer's own scenario.
func (p *Peer) owns(vessel *cfg.Node) bool {
	for _, n := range vessel.Child("ASSEMBLY").Children("PART") {
		if name, ok := p.parts[n.Get("id")]; !ok || name != n.Get("part") {
			return false
		}
	}
	return vessel.Get("id") != sim.Active
}
