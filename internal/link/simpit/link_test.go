package simpit

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host/hosttest"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

func TestHandshakeEchoAndRestart(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a
		if p.is(waiting); len(p.heard(turn)) > 0 {
			t.Error("the link spoke first")
		}
		p.greet().say(1, "6C6F7700")
		if got := fmt.Sprint(p.heard(0)); got != "map[2:[6C6F7700]]" {
			t.Errorf("an echo came back as %s", got)
		}
		p.subscribe(8, 45)
		r.b.greet().subscribe(9)
		wait(idleAfter)
		if details := p.is(idle); !strings.Contains(details, "Subscribed: altitude, attitude") || r.Status().Clients != 2 {
			t.Error(details)
		}
		if got := p.greet().heard(turn); len(got) > 0 {
			t.Errorf("a panel that has restarted is sent %v", got)
		}
		if got := r.b.heard(0); len(got) != 1 || len(got[9]) < 80 {
			t.Errorf("the other panel heard %d channels, and %d apsides", len(got), len(got[9]))
		}
	})
}

func TestLogLines(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a.greet()
		for i := range 20 {
			p.say(25, "00"+hex.EncodeToString(fmt.Appendf(nil, "line %d\x00junk", min(i, 17))))
		}
		p.say(25, "02"+hex.EncodeToString([]byte("\x1b[2J\xff<b>")))
		details := p.greet().is(connected)
		if strings.Count(details, "Log ") != keptLines || !strings.Contains(details, ": line 17 (3 times)\n") || !strings.Contains(details, ": line 11\n") {
			t.Error(details)
		}
		r.said(`A says "\x1b[2J` + "\uFFFD" + `<b>"`)
	})
}

func TestAPanelComesBack(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a
		p.say(13, "02")
		r.expect("control.gear=true")
		r.said("has not shaken hands")
		p.greet().subscribe(8)
		p.Unplug()
		wait(turn)
		p.is("disconnected")
		p.Plug()
		p.Take()
		if len(p.heard(2*retryAfter)) > 0 {
			t.Error("a board that may be starting is sent readings")
		}
		p.say(14, "02") // it had power of its own, and ran on
		if r.expect("control.gear=false"); p.heard(turn)[8] == nil {
			t.Error("its subscription was lost")
		}

		p.subscribe(3)
		p.heard(turn)
		p.say(7, "00")
		if got := p.heard(2 * retryAfter)[3]; p.IsOpen() || fmt.Sprint(got) != "[01000000]" {
			t.Errorf("after a request to close, the port is open: %v, and the scene %v", p.IsOpen(), got)
		}
		p.is("released")
		if err := r.Act("A", "reconnect"); err != nil {
			t.Fatal(err)
		}
		wait(0)
		p.greet().is(connected)
	})
}

func TestBadInput(t *testing.T) {
	withPanels(t, "orbit", "", func(r *rig) {
		p := r.a
		p.Send(unhex("AA 50 07 00 00 31 2E 31 2E 33 00"))
		wait(0)
		r.said("version 1 of the Simpit library")
		p.greet().Send(unhex("04 0D 01 0D 00"))
		p.say(16, "FF7F")
		p.say(200, "00")
		r.faults("checksum", 1)
		r.faults("unknown", 1)
		if latest := r.Status().Latest["length"]; latest != "A: rotation needs 7 bytes, not 2" {
			t.Error(latest)
		}

		noise := make([]byte, 1<<18)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		p.Send(append(noise, 0))
		wait(turn)
		r.said("check the baud rate")
		r.expect("control.pilot=ascent vessel.stage=4")

		p.greet().Send(bytes.Repeat(wire.AppendFrame(nil, 1, []byte{1}), 500))
		if got := len(p.heard(time.Second)[2]); got < maxQueued || r.Status().Errors["overflow"] != uint64(500-got) {
			t.Errorf("%d of 500 echoes came back, with the faults %v", got, r.Status().Errors)
		}

		p.subscribe(8)
		p.Stall()
		wait(2500 * time.Millisecond)
		r.faults("stall", 1)
	})
}

func TestSettings(t *testing.T) {
	for ini, want := range map[string]string{
		"simpit COM3 fast":                   `gantry.ini:1: simpit "COM3 fast": the baud rate must be`,
		"simpit COM3 9600 COM4":              "another panel takes another line",
		strings.Repeat("simpit COM3\n", 33):  "over the limit of 32 ports",
		"simpit.refresh 1":                   "simpit.refresh",
		"simpit.resources a b c d e f g h i": "hold 8 resources, not 9",
	} {
		if _, err := New(load(t, ini), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gave %v; want %s", ini, err, want)
		}
	}
	if l, err := New(load(t, "simpit off"), nil); l != nil || err != nil {
		t.Errorf("off gave %v, %v", l, err)
	}
}

// FuzzMessages sends well-framed messages: a channel, a length and a payload each.
func FuzzMessages(f *testing.F) {
	f.Add(unhex("08 03 08 26 2B 29  1E 04 04 00 00 80 7F  10 06 FF 7F 00 80 00 00 07  3A 00 FF  14 00 09  00 00 01"))
	f.Fuzz(func(t *testing.T, script []byte) {
		withPanels(t, "probe", "", func(r *rig) {
			p := r.a.greet()
			r.set("", "sim.paused", "true") // a warp would take long
			for len(script) > 2 {
				end := min(len(script), 3+int(script[1])%wire.MaxPayload)
				p.Send(wire.AppendFrame(nil, script[0]%64, script[2:end]))
				script = script[end:]
			}
			if p.heard(2 * time.Second); p.IsOpen() {
				p.greet()
			}
		})
	})
}

// BenchmarkTurn reads every channel once. Delta-v is estimated as often as it is in flight.
func BenchmarkTurn(b *testing.B) {
	l, err := New(load(b, "simpit A"), nil)
	if err != nil {
		b.Fatal(err)
	}
	h := hosttest.Start(b, "pad")
	c := newConnection(l, l.ports[0], nil, h)
	defer c.stopReading()
	for i := 0; b.Loop(); i++ {
		if i%int(estimateEvery/l.config.refresh) == 0 {
			l.estimates.kept = [places]estimate{}
		}
		for channel := range readings {
			c.read(&feed{channel: wire.Reading(channel)})
		}
	}
}
