package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// DefaultEvery is the usual time between samples of the signals, in s.
const DefaultEvery = 0.1

const (
	maxSignals = 1000 // besides the common ones
	// A check of the whole state costs a snapshot. Up to smallWorld parts it comes every samplesPerState
	// samples. A larger world has it less often, and when live only at the end, lest it delay a tick.
	samplesPerState = 10
	smallWorld      = 200
)

// Options says what to record, and how.
type Options struct {
	Scenario save.Scenario
	// Signals are stored besides those that every vessel has and the active vessel's resources.
	Signals []string
	// Every is the simulated seconds between samples; 0 is every tick. A live recording multiplies it by the warp.
	Every float64
	// Failed, if set, makes the recording live: another goroutine writes it, so that the world never
	// waits for the disk, and calls Failed once if it has to give up.
	Failed func(error)
}

// Recorder writes what happens to a world. Like the world, it is for one goroutine at a time.
type Recorder struct {
	world    *sim.World
	options  Options
	signals  *branch
	out      *output
	timeline timeline

	leaps      leapsMessage // a run that may yet grow
	logged     uint64
	sampled    int64 // the tick of the last sample
	due        int64 // and of the next
	untilState int   // samples
	closing    bool
	scratch    []byte
}

// Create starts to record a world in a file, and becomes its witness. Call Observe as it goes, then Close.
func Create(path string, w *sim.World, options Options) (*Recorder, error) {
	signals, err := chooseSignals(w, options.Signals)
	if err != nil {
		return nil, err
	}
	file, err := createFile(path)
	if err != nil {
		return nil, err
	}
	return begin(path, file, w, signals, options)
}

func chooseSignals(w *sim.World, extra []string) (*branch, error) {
	if len(extra) > maxSignals {
		return nil, fmt.Errorf("%d signals are over the limit of %d", len(extra), maxSignals)
	}
	var names []string
	for _, s := range w.Catalog(w.Find(sim.Active)) {
		if !s.OfPart() && s.Kind != signal.Event {
			names = append(names, s.Name)
		}
	}
	chosen := map[string]*sim.Signal{}
	for _, name := range append(names, extra...) {
		s, err := w.Follow(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if s.Kind == signal.Event {
			return nil, fmt.Errorf("%s is an event, which has no value to store", s.Name)
		}
		chosen[s.Name] = s
	}
	return nest(chosen), nil
}

func begin(name string, file io.WriteCloser, w *sim.World, signals *branch, options Options) (*Recorder, error) {
	build := ThisBuild()
	described, _ := json.Marshal(signals.schema()) // it is all text
	r := &Recorder{
		world: w, options: options, signals: signals, timeline: timeline{rate: w.Rate, tick: w.Tick}, due: w.Tick, logged: w.LastLogged(),
		out: newOutput(name, file, build.Program, append([]mcap.Channel{jsonChannel(topicSignals, "Signals", string(described))}, eventChannels...)),
	}
	r.out.mcap.Metadata(mcap.Metadata{Name: metadataName, Values: map[string]string{
		"version": strconv.Itoa(Version), "program": build.Program, "binary": build.Binary, "machine": build.Machine,
	}})
	r.putWorld(w.Tick)
	if r.out.flush(); r.out.failure() != nil {
		return nil, r.out.close()
	}
	if options.Failed != nil {
		r.out.goLive(options.Failed)
	}
	w.Witness = r
	return r, nil
}

// Applied implements sim.Witness.
func (r *Recorder) Applied(tick int64, commands []sim.Command) {
	m, weight := commandsMessage{Tick: tick}, 0
	for _, c := range commands {
		m.Commands = append(m.Commands, newCommand(c))
		weight += 200 + len(c.Value.Text)
		if c.Name == "sim.warp" && r.options.Failed != nil {
			r.due = tick // the next sample was timed for the old warp
		}
	}
	r.put(topicCommands, tick, weight, func() any { return m })
}

// Leapt implements sim.Witness.
func (r *Recorder) Leapt(tick, ticks int64) {
	if l := &r.leaps; l.Ticks != ticks || l.Tick+l.Count*l.Ticks != tick {
		r.endLeaps()
		*l = leapsMessage{Tick: tick, Ticks: ticks}
	}
	r.leaps.Count++
}

func (r *Recorder) endLeaps() {
	if m := r.leaps; m.Count > 0 {
		r.leaps = leapsMessage{}
		r.put(topicLeaps, m.Tick, 0, func() any { return m })
	}
}

// Replaced implements sim.ReplacementWitness.
func (r *Recorder) Replaced(tick int64) {
	r.putWorld(tick)
	r.timeline = timeline{r.world.Rate, r.world.Tick, r.timeline.timeAt(tick)}
	r.due, r.untilState = r.world.Tick, 0
	_ = r.Observe() // the next call repeats any error
}

func (r *Recorder) putWorld(tick int64) {
	m := worldMessage{Tick: tick, Start: r.world.Tick, Rate: r.world.Rate}
	s, err := save.Take(r.world, r.options.Scenario)
	if err != nil {
		r.out.fail(err)
		return
	}
	r.world.RestartPlugins() // as the replay's will be
	r.put(topicWorld, tick, r.snapshotWeight(), func() any {
		m.Save = string(s.Encode())
		return m
	})
}

func (r *Recorder) parts() (count int) {
	for _, v := range r.world.Vessels {
		count += len(v.Parts)
	}
	return count
}

// snapshotWeight is roughly the bytes that a snapshot holds on to.
func (r *Recorder) snapshotWeight() int { return 16<<10 + 2<<10*r.parts() }

// put queues a message. body runs where the file is written, so it must not touch the world.
func (r *Recorder) put(topic string, tick int64, weight int, body func() any) {
	r.endLeaps()
	r.out.put(entry{topic: topic, time: r.timeline.timeAt(tick), weight: weight, body: body})
}

// Observe stores what is due. Call it whenever the world has advanced; it never changes what the
// world does. It returns the error that has stopped the recording, if any.
func (r *Recorder) Observe() error {
	if err := r.out.failure(); err != nil {
		return err
	}
	r.putLog()
	if tick := r.world.Tick; tick >= r.due || tick > r.sampled && r.out.starved.Load() {
		r.sample()
		r.check()
	}
	return nil
}

func (r *Recorder) putLog() {
	for _, line := range r.world.Log(r.logged) {
		r.logged = line.Seq
		r.put(topicLog, r.world.Tick, len(line.Text), func() any { return line })
	}
}

func (r *Recorder) sample() {
	w := r.world
	r.endLeaps()
	r.scratch = r.signals.appendJSON(r.scratch[:0], w.Find(sim.Active))
	r.out.put(entry{topic: topicSignals, time: r.timeline.timeAt(w.Tick), data: r.scratch})
	r.out.starved.Store(false)
	ticks := r.options.Every * w.Rate
	if r.options.Failed != nil {
		ticks *= w.Warp
	}
	r.sampled, r.due = w.Tick, w.Tick+int64(min(max(1, ticks+0.5), maxGap/4))
}

func (r *Recorder) check() {
	m := checkMessage{Tick: r.world.Tick, Motion: motionDigest(r.world)}
	if !r.stateDue() {
		r.put(topicChecks, m.Tick, 0, func() any { return m })
		return
	}
	snapshot, err := r.world.Snapshot()
	if err != nil {
		r.out.fail(err)
		return
	}
	r.put(topicChecks, m.Tick, r.snapshotWeight(), func() any {
		m.State = save.Digest(snapshot)
		return m
	})
}

func (r *Recorder) stateDue() bool {
	if r.untilState--; r.untilState > 0 {
		return r.closing
	}
	larger := r.parts() / (smallWorld + 1)
	r.untilState = samplesPerState * (1 + larger)
	return r.closing || larger == 0 || r.options.Failed == nil
}

// Close stores the last state, and finishes the file with its index.
func (r *Recorder) Close() error {
	r.world.Witness, r.due, r.closing = nil, r.world.Tick, true
	return cmp.Or(r.Observe(), r.out.close())
}
