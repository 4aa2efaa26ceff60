package simpit

import (
	"encoding/hex"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/serialport/serialtest"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// The handshake of the Arduino library 2.4.0, and the answer that it accepts.
const (
	syn    = "01 01 06 32 2E 34 2E 30 02 36 00"
	synAck = "01 04 01 37 36 00"
	ack    = "01 07 02 32 2E 34 2E 30 02 34 00"
)

// turn is long enough for every channel to have had one, even just after the handshake.
const turn = 300 * time.Millisecond

func unhex(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

func file(tb testing.TB, name, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func load(tb testing.TB, ini string) *settings.Settings {
	tb.Helper()
	s, err := settings.Load(Keys, file(tb, "gantry.ini", ini), nil)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// rig is a world with two ports: A, and B at 9600 baud.
type rig struct {
	*Link
	t    *testing.T
	host *host.Host
	a, b *panel

	mu   sync.Mutex
	told string
}

func withPanels(t *testing.T, scenario, ini string, test func(*rig)) {
	s := load(t, "simpit A\nsimpit B 9600\n"+ini)
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		r.a, r.b = &panel{rig: r, Port: serialtest.New()}, &panel{rig: r, Port: serialtest.New(), index: 1}
		var err error
		r.Link, err = newLink(s, func(m string) { r.mu.Lock(); r.told += m + "\n"; r.mu.Unlock() }, func(name string, baud int) (io.ReadWriteCloser, error) {
			return map[string]*panel{"A": r.a, "B": r.b}[name].Open(name, baud)
		})
		if err != nil {
			t.Fatal(err)
		}
		r.host = hosttest.Start(t, scenario, r.Link)
		synctest.Wait()
		test(r)
	})
}

func wait(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

func (r *rig) read(name string) (v signal.Value) {
	r.host.View(func(view sim.View) { v, _ = view.Read("", name) })
	return v
}

// expect checks signals, given as name=value, with numbers to three decimals.
func (r *rig) expect(pairs string) {
	r.t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		name, want, _ := strings.Cut(pair, "=")
		got := r.read(name)
		if got.Kind == signal.Number {
			got.Num = math.Round(got.Num*1000)/1000 + 0
		}
		if got.String() != want {
			r.t.Errorf("%s is %v; want %s", name, got, want)
		}
	}
}

func (r *rig) set(vessel, name, value string) {
	r.t.Helper()
	if err := r.host.Do(r.t.Context(), sim.Command{Vessel: vessel, Name: name, Value: signal.Str(value)}); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) pin(pairs string) {
	r.t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		if err := r.host.Pin(host.Pin{Signal: name, Value: signal.Str(value)}); err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *rig) said(text string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !strings.Contains(r.told, text) {
		r.t.Errorf("the user was not told %q, but:\n%s", text, r.told)
	}
}

func (r *rig) faults(cause string, want uint64) {
	r.t.Helper()
	if s := r.Status(); s.Errors[cause] != want {
		r.t.Errorf("the faults are %v, %v; want %d of %s", s.Errors, s.Latest, want, cause)
	}
}

type panel struct {
	*rig
	*serialtest.Port
	index int
}

func (p *panel) greet() *panel {
	p.t.Helper()
	p.Take()
	p.Send(unhex(syn))
	wait(50 * time.Millisecond)
	if got := p.Take(); string(got) != string(unhex(synAck)) {
		p.t.Fatalf("SYN was answered with % X", got)
	}
	p.Send(unhex(ack))
	synctest.Wait()
	return p
}

// say sends a message, given as its channel's number and its payload in hex.
func (p *panel) say(channel byte, payload string) {
	p.Send(wire.AppendFrame(nil, channel, unhex(payload)))
	wait(2 * steerEvery)
}

func (p *panel) subscribe(channels ...byte) {
	p.Send(wire.AppendFrame(nil, byte(wire.Subscribe), channels))
	synctest.Wait()
}

// heard returns the payloads that come in a time, and those not yet taken, by channel.
func (p *panel) heard(span time.Duration) map[byte][]string {
	p.t.Helper()
	wait(span)
	var s wire.Scanner
	all := map[byte][]string{}
	for data := p.Take(); len(data) > 0; {
		var found wire.Found
		if found, data = s.Next(data); found.Wire == nil {
			p.t.Fatalf("a bad frame: %v", found.Fault)
		}
		all[found.Channel] = append(all[found.Channel], strings.ToUpper(hex.EncodeToString(found.Payload)))
	}
	return all
}

// ask returns a channel's present payload, in hex.
func (p *panel) ask(channel byte) string {
	p.t.Helper()
	p.Take()
	p.subscribe(channel)
	got := p.heard(turn)[channel]
	if p.say(byte(wire.Unsubscribe), hex.EncodeToString([]byte{channel})); got == nil {
		return ""
	}
	return got[len(got)-1]
}

func (p *panel) shows(channel byte, want string) {
	p.t.Helper()
	if got := p.ask(channel); got != strings.ReplaceAll(want, " ", "") {
		p.t.Errorf("%v is %s; want %s", wire.Reading(channel), got, want)
	}
}

// floats checks a channel of floats to one part in a thousand. It skips any given as "_".
func (p *panel) floats(channel byte, want string) {
	p.t.Helper()
	got, words := unhex(p.ask(channel)), strings.Fields(want)
	if len(got) != 4*len(words) {
		p.t.Fatalf("%v is % X; want %s", wire.Reading(channel), got, want)
	}
	for i, word := range words {
		if v, err := strconv.ParseFloat(word, 64); err == nil && math.Abs(wire.F32(got[4*i:])-v) > 1e-3*math.Abs(v)+1e-6 {
			p.t.Errorf("%s; want %s", wire.Reading(channel).Describe(got), want)
		}
	}
}

// is checks the session's state, and returns its details, a line each.
func (p *panel) is(state string) (details string) {
	p.t.Helper()
	synctest.Wait()
	s := p.Status().Sessions[p.index]
	if s.State != state {
		p.t.Errorf("the session is %+v; want %s", s, state)
	}
	for _, d := range s.Details {
		details += d.Name + ": " + d.Value + "\n"
	}
	return details
}
