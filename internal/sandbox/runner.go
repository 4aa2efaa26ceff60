package sandbox

import (
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"github.com/gantry-sim/gantry/internal/sandbox/folder"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// runner is a plug-in as it runs for one rack.
type runner struct {
	plugin    *Plugin
	rack      *part.Rack
	files     *folder.Files
	stopped   string // why; empty while it runs
	announced bool   // the stop is in the log
	warned    bool

	session
}

// session is what Reset forgets.
type session struct {
	guest   *guest    // nil while it has no module, or is stopped
	modules []*Module // by slot
	vacant  []uint32
	now     float64 // the latest time that it has been told
	ticked  float64 // the time of the last tick's allowance
	quiet   bool    // it is going on from a snapshot, so what it logs as it starts has been said before
	calls   uint64
	sent    []sending
	sending bool

	twin   *guest // a copy for OnSave
	twinOf uint64 // calls, when it was made
}

// sending is an event that waits for the guest to return, since it may be for the guest itself.
type sending struct {
	from *Module
	name string
}

func newRunner(p *Plugin, rack *part.Rack) *runner {
	r := &runner{plugin: p, rack: rack, files: p.files()}
	rack.Add(p.Name, r)
	return r
}

// Fork implements part.Runner.
func (r *runner) Fork(rack *part.Rack) {
	rack.Add(r.plugin.Name, &runner{plugin: r.plugin, rack: rack, files: r.files.Clone(), stopped: r.stopped, announced: r.announced})
}

// Stopped implements part.Runner.
func (r *runner) Stopped() string { return r.stopped }

// Reset implements part.Runner.
func (r *runner) Reset() {
	r.clear()
	r.quiet = true
}

func (r *runner) clear() {
	for _, m := range r.modules {
		if m != nil {
			m.runner = nil
		}
	}
	r.dropGuests()
	r.files.ForgetSettings()
	r.session = session{}
}

func (r *runner) dropGuests() {
	for _, g := range []*guest{r.guest, r.twin} {
		if g != nil {
			r.plugin.program.release(g)
		}
	}
	r.guest, r.twin = nil, nil
}

// seat gives a module a slot.
func (r *runner) seat(m *Module) {
	if n := len(r.vacant); n > 0 {
		m.slot, r.vacant = r.vacant[n-1], r.vacant[:n-1]
	} else {
		m.slot, r.modules = uint32(len(r.modules)), append(r.modules, nil)
	}
	m.runner, r.modules[m.slot] = r, m
	if r.guest == nil && r.stopped == "" {
		var err error
		if r.guest, err = r.plugin.program.acquire(r.plugin.program.image); err != nil {
			r.stop(m, err)
			return
		}
		r.guest.call = call{runner: r, fuel: workReserve}
	}
}

func (r *runner) unseat(m *Module) {
	if len(r.modules)-len(r.vacant) == 1 {
		r.clear()
		return
	}
	r.invoke(m, looking, hookFree, 0, nil)
	m.runner, r.modules[m.slot], r.vacant = nil, nil, append(r.vacant, m.slot)
}

// stop ends the plug-in for good in this rack. Its modules keep their fields, and do nothing.
func (r *runner) stop(culprit *Module, why error) {
	if r.stopped != "" {
		return
	}
	r.stopped = fmt.Sprintf("in %s, %v", culprit.Name, why)
	r.dropGuests()
	for _, m := range r.modules {
		if m != nil && m.engine != nil {
			m.engine.Thrust = 0
		}
	}
	r.announce(culprit)
}

func (r *runner) failure() error {
	return fmt.Errorf("the plug-in %s has stopped: %s", r.plugin.Name, r.stopped)
}

// announce puts the stop in the log, once a module has an assembly to tell.
func (r *runner) announce(m *Module) {
	if a := m.Part.Assembly; r.stopped != "" && !r.announced && a != nil {
		r.announced = true
		a.Notes = append(a.Notes, part.Note{Part: m.Part.ID, Text: fmt.Sprintf("The plug-in %s has stopped: %s", r.plugin.Name, r.stopped)})
	}
}

// begin readies the guest for a call, and returns the frame.
func (r *runner) begin(a *part.Assembly, s stage, dt float64) *[frameSize]byte {
	g := r.guest
	frame := (*[frameSize]byte)(g.memory[r.plugin.program.frame:])
	if g.stage, g.assembly = s, a; s == flying {
		r.quiet = false
		r.now = max(r.now, putFlight((*[atSlots]byte)(frame[:]), a, dt))
	} else {
		clear(frame[:atSlots]) // a vessel that is being restored has no flight yet
	}
	r.calls++
	return frame
}

func (r *runner) allow(work int) { r.guest.fuel = min(workReserve, r.guest.fuel+int64(work)) }

// invoke runs a hook of one module, and returns what it returned. ok is false if the plug-in has stopped.
func (r *runner) invoke(m *Module, s stage, hook, arg uint64, input []byte) (result uint32, ok bool) {
	g := r.guest
	if g == nil {
		return 0, false
	}
	r.begin(m.Part.Assembly, s, m.dt)
	m.brief(g.memory)
	g.stack, g.input = [3]uint64{hook, uint64(m.slot), arg}, input
	if result, ok = r.runFor(m, g.hook); ok && hook != hookFree && hook != hookText {
		ok = r.collect(m, hook == hookBurn)
	}
	r.finish()
	return result, ok && r.guest != nil
}

func (r *runner) runFor(m *Module, f api.Function) (uint32, bool) {
	r.allow(workPerTick)
	r.guest.subject = m
	result, err := r.guest.run(f)
	if err != nil {
		r.stop(m, err)
		return 0, false
	}
	m.echo(r.guest.printed)
	return result, true
}

func (r *runner) collect(m *Module, pushing bool) bool {
	err := m.collect(r.guest.memory, pushing)
	if err != nil {
		r.stop(m, err)
	}
	return err == nil
}

// finish does what had to wait for the guest to return.
func (r *runner) finish() {
	if r.files.Changed() && r.rack.Live && r.plugin.Disk != nil {
		r.plugin.Disk.Take(r.files)
	}
	if len(r.sent) == 0 || r.sending {
		return
	}
	r.sending = true
	for i := 0; i < len(r.sent) && r.stopped == ""; i++ { // events may send more
		r.sent[i].from.Part.SendEvent(r.sent[i].name)
	}
	r.sent, r.sending = r.sent[:0], false
}

// Publish implements part.Runner.
func (r *runner) Publish() { r.finish() }
