package record

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func world(scenario string) *sim.World { return must(must(gamedata.Load()).Open(scenario)) }
func take(w *sim.World) *save.Save     { return must(save.Take(w, save.Scenario{})) }

func set(name, value string) sim.Command {
	return sim.Command{Name: name, Value: signal.Str(value), Source: "test"}
}

type memory struct{ bytes.Buffer }

func (*memory) Close() error { return nil }

func recordTo(out io.WriteCloser, w *sim.World, options Options) *Recorder {
	return must(begin("r.mcap", out, w, must(chooseSignals(w, options.Signals)), options))
}

func (r *Recorder) run(ticks int64) {
	for end := r.world.Tick + ticks; r.world.Tick < end; {
		r.world.Advance(end - r.world.Tick)
		_ = r.Observe() // Close repeats any error
	}
}

// coast is ten seconds of a probe, whose throttle opens at tick 120.
func coast(tb testing.TB) []byte {
	var file memory
	r := recordTo(&file, world("probe"), Options{Every: DefaultEvery})
	check(tb, r.Observe())
	r.run(120)
	check(tb, r.world.Apply(set("control.throttle", "0.25")))
	r.run(380)
	check(tb, r.Close())
	return file.Bytes()
}

func open(ctx context.Context, file []byte) (*Recording, error) {
	r := &Recording{name: "r.mcap", data: bytes.NewReader(file), size: int64(len(file))}
	return r, r.verify(ctx, func(float64) {})
}

func toEnd(tb testing.TB, p *Player) *Player {
	tb.Helper()
	for {
		if _, err := p.Advance(); errors.Is(err, io.EOF) {
			return p
		} else if err != nil {
			tb.Fatal(err)
		}
	}
}

// rewrite copies a file with fresh checksums, replacing the first old text in a topic or the metadata.
func rewrite(file []byte, topic, old, now string) []byte {
	var out bytes.Buffer
	r, w, ids := must(mcap.NewReader(bytes.NewReader(file), int64(len(file)))), mcap.NewWriter(&out, ""), map[string]uint16{}
	for m, err := r.Next(); err == nil; m, err = r.Next() {
		if len(ids) == 0 {
			if topic == metadataName {
				r.Metadata[0].Values[old] = now
			}
			w.Metadata(r.Metadata[0])
		}
		if ids[m.Channel.Topic] == 0 {
			ids[m.Channel.Topic] = w.Channel(*m.Channel)
		}
		if m.Channel.Topic == topic && bytes.Contains(m.Data, []byte(old)) {
			m.Data, topic = bytes.Replace(m.Data, []byte(old), []byte(now), 1), ""
		}
		_ = w.Message(ids[m.Channel.Topic], m.Time, m.Data)
	}
	_ = w.Close() // a buffer does not fail
	return out.Bytes()
}

// meddle sends a random command, which may well be refused.
func meddle(w *sim.World, random *rand.Rand) {
	v := w.Vessels[random.IntN(len(w.Vessels))]
	all := w.Catalog(v)
	s, value := all[random.IntN(len(all))], signal.Flag(random.IntN(3) > 0)
	if s.Kind == signal.Number {
		value = signal.Num(s.Min + (min(s.Max, 1000)-s.Min)*random.Float64())
	} else if len(s.Choices) > 0 {
		value = signal.Str(s.Choices[random.IntN(len(s.Choices))])
	}
	_ = w.Apply(sim.Command{Vessel: v.ID, Name: s.Name, Value: value})
}

func TestRandomSessionsReplayExactly(t *testing.T) {
	leapt := false
	for seed := range uint64(12) {
		var file memory
		random, w := rand.New(rand.NewPCG(seed, 0)), world([]string{"probe", "orbit", "mun"}[seed%3])
		r, quick, ticks := recordTo(&file, w, Options{Every: []float64{0.5, 30}[seed%2]}), take(w), int64(0)
		for range 80 {
			switch random.IntN(10) {
			case 0:
				quick = take(w)
			case 1:
				w.Become(must(quick.Restore()))
			case 2:
				check(t, w.Apply(set("sim.warp", []string{"1", "5000"}[random.IntN(2)])))
			case 3, 4, 5:
				meddle(w, random)
			default:
				n := random.Int64N(1200)
				r.run(n)
				ticks += n
			}
		}
		check(t, r.Close())
		leapt = leapt || bytes.Contains(file.Bytes(), []byte(`"ticks":500,"count":2`))
		recording := must(open(t.Context(), file.Bytes()))
		if recording.Inexact != nil || recording.CutShort || !recording.SameBuild() || recording.Length != float64(ticks)/50 {
			t.Fatalf("seed %d: %v; %g s of %d ticks", seed, recording.Inexact, recording.Length, ticks)
		}
		if got, want := take(toEnd(t, must(recording.Play())).World).Encode(), take(w).Encode(); !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %s", seed, cmp.Diff(string(want), string(got)))
		}
		stored := toEnd(t, must(recording.player(storedOnly)))
		if got, want := stored.StoredValue("flight.altitude").Num, w.Find(sim.Active).Altitude; got != want || stored.Elapsed() != recording.Length {
			t.Fatalf("seed %d: the stored signals end at %g m after %g s; want %g m", seed, got, stored.Elapsed(), want)
		}
	}
	if !leapt {
		t.Error("no session had a run of leaps")
	}
}

func TestRecordingDoesNotChangeTheFlight(t *testing.T) {
	plain, r := world("probe"), recordTo(new(memory), world("probe"), Options{})
	check(t, errors.Join(plain.Apply(set("sim.warp", "1000")), r.world.Apply(set("sim.warp", "1000"))))
	for r.run(12345); plain.Tick < 12345; {
		plain.Advance(12345 - plain.Tick)
	}
	if !bytes.Equal(take(plain).Encode(), take(r.world).Encode()) {
		t.Error("the recorded world went another way")
	}
}

func TestCommandValuesSurvive(t *testing.T) {
	for _, value := range []signal.Value{signal.Num(0), signal.Num(0.1 + 1e-17), signal.Flag(false), signal.Flag(true), signal.Str(""), signal.Str("{//\n"), signal.Str("\xff")} {
		var file memory
		want := sim.Command{Vessel: "v", Name: "n", Value: value, Source: "s"}
		r := recordTo(&file, world("probe"), Options{})
		r.Applied(1, []sim.Command{want})
		check(t, r.out.close())
		p := must((&Recording{data: bytes.NewReader(file.Bytes()), size: int64(file.Len())}).player(storedOnly))
		if got := p.next.body.(*commandsMessage).Commands[0].sim(); got != want {
			t.Errorf("got %+v; want %+v", got, want)
		}
	}
}

func TestStoredSignalsPlayWhereFlyingDiffers(t *testing.T) {
	for _, tc := range []struct{ topic, old, now, want string }{
		{topicCommands, "0.25", "0.26", "first differs at tick 150 (3 s in); the check at tick 145 passed"},
		{topicCommands, "control.throttle", "control.warpDrive", "a command of tick 120 is refused"},
		{topicCommands, "control.throttle", "control.roll", "first differs at tick 125 (2.5 s in); the check at tick 120 passed"},
		{topicChecks, `"state":"`, `"state":"0`, "differs at the first check, at tick 0"},
		{topicWorld, "motion = ", "motion = hyper", "its world does not load"},
	} {
		r := must(open(t.Context(), rewrite(coast(t), tc.topic, tc.old, tc.now)))
		if r.Inexact == nil || !strings.Contains(r.Inexact.Error(), tc.want) || r.Length != 10 {
			t.Fatalf("got %v after %g s; want %q", r.Inexact, r.Length, tc.want)
		}
		p := must(r.Play())
		if ticks := must(p.Advance()); !p.Stored() || p.World != nil || ticks != 5 || p.StoredValue("time") != signal.Num(0.1) {
			t.Errorf("the first step was %d ticks, to %v s", ticks, p.StoredValue("time"))
		}
		toEnd(t, p)
		for name, want := range map[string]signal.Value{
			"control.throttle": signal.Num(0.25), "orbit.body": signal.Str("Kerbin"), "control.sas": signal.Flag(false), "control": {}, "none": {},
		} {
			if got := p.StoredValue(name); got != want {
				t.Errorf("%s is %+v; want %+v", name, got, want)
			}
		}
		live, err := r.PlayLive()
		if (err != nil) != (tc.topic == topicWorld) || err == nil && toEnd(t, live).World.Tick != 500 {
			t.Errorf("%s, live: %v", tc.want, err)
		}
	}
}

func TestAnotherBuildIsFlownIfItMatches(t *testing.T) {
	r := must(open(t.Context(), rewrite(coast(t), metadataName, "binary", "other")))
	if p := must(r.Play()); r.SameBuild() || r.Inexact != nil || p.Stored() {
		t.Errorf("same build %v, %v", r.SameBuild(), r.Inexact)
	}
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	good := coast(t)
	flipped := bytes.Clone(good)
	flipped[len(good)*3/4] ^= 1
	leaps := func(text string) []byte {
		var file memory
		r := recordTo(&file, world("probe"), Options{})
		r.out.put(entry{topic: topicLeaps, data: []byte(text)})
		check(t, r.out.close())
		return file.Bytes()
	}
	var foreign bytes.Buffer
	check(t, mcap.NewWriter(&foreign, "").Close())
	for want, file := range map[string][]byte{
		"not an MCAP file":              []byte("GANTRY_SAVE {}"),
		"not a Gantry recording":        foreign.Bytes(),
		"before its start":              good[:500],
		"checksum of a chunk":           flipped,
		"has version 2":                 rewrite(good, metadataName, "version", "2"),
		`its version is "x"`:            rewrite(good, metadataName, "version", "x"),
		"clock is out of range":         rewrite(good, topicWorld, `"tickRate":50`, `"tickRate":0`),
		"tick 7 follows one of tick 12": rewrite(good, topicCommands, "120", "7"),
		"tick 99999999999 follows":      rewrite(good, topicCommands, "120", "99999999999"),
		"on /signals after tick 0":      rewrite(good, topicSignals, "{", "["),
		"leaps are out of range":        leaps(`{"tick":0,"ticks":500,"count":1000000000000}`),
	} {
		if _, err := open(t.Context(), file); err == nil || !strings.HasPrefix(err.Error(), "r.mcap: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestSignalsNestByTheirDots(t *testing.T) {
	w, signals := world("probe"), map[string]*sim.Signal{}
	for name, from := range map[string]string{"a": "time", "a.b.c": "orbit.body", `x."y".z`: "control.sas", "x.none": "control.stage"} {
		signals[name] = must(w.Resolve(from))
	}
	const want = `{"a":0,"a.b":{"c":"Kerbin"},"x":{"\"y\"":{"z":false}}}`
	if got := string(nest(signals).appendJSON(nil, w.Find(sim.Active))); got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// The checksums would stop nearly every change to a file, so this changes its messages instead.
func FuzzMessages(f *testing.F) {
	var file memory
	w := world("probe")
	r := recordTo(&file, w, Options{Every: 1})
	check(f, w.Apply(set("sim.warp", "200")))
	r.run(1100)
	w.Become(must(take(w).Restore()))
	check(f, r.Close())
	for _, seed := range [][3]string{
		{topicWorld, `"start":0`, `"start":9`}, {topicWorld, "tick = 0", "tick = 7"}, {topicLeaps, `"ticks":500`, `"ticks":3`},
		{topicCommands, `"text":"200"`, `"flag":true`}, {topicChecks, `"tick":1`, `"tick":2`}, {topicSignals, `"time":`, `"time":{},"t":`},
	} {
		f.Add(seed[0], seed[1], seed[2])
	}
	f.Fuzz(func(t *testing.T, topic, old, now string) {
		if recording, err := open(t.Context(), rewrite(file.Bytes(), topic, old, now)); err == nil {
			if p := toEnd(t, must(recording.Play())); p.Elapsed() != recording.Length {
				t.Errorf("played %g s of %g", p.Elapsed(), recording.Length)
			} else {
				p.StoredValue("time")
			}
		}
	})
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

// BenchmarkRecord is one simulated second of a probe, with ten samples and their checks.
func BenchmarkRecord(b *testing.B) {
	r := recordTo(discard{io.Discard}, world("probe"), Options{Every: DefaultEvery})
	for b.Loop() {
		r.run(50)
	}
}
