package dis

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

func TestSettings(t *testing.T) {
	if l := openLink(t); l != nil {
		t.Error("it is on unasked")
	}
	for set, want := range map[string]string{
		"dis.listen=3000":            `--set: dis.listen "3000": write one IP address and port, such as 127.0.0.1:3000`,
		"dis.send=0.0.0.0":           `--set: dis.send "0.0.0.0": name the receiver's`,
		"dis.send=239.1.2.3@nowhere": `dis.send: cannot send: no interface is called "nowhere"`,
		"dis.version=4":              `dis.version "4": write a whole number from 5 to 7`,
		"dis.exercise=0":             "from 1 to 255",
		"dis.application=65535":      "from 1 to 65533",
		"dis.reckoning=10":           "write 1 to 9",
		"dis.threshold.distance=1,5": "with a point for decimals",
		"dis.heartbeat=NaN":          "seconds from 0.01 to 3600",
		"dis.range=50km":             "metres from 0 to",
		"dis.type=1:2:3 Trainer":     "write seven numbers",
		"dis.type=1:256:3:0:0:0:0":   "write seven numbers",
	} {
		if _, err := Open(load(t, set)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}

func FuzzType(f *testing.F) {
	f.Add(`1.2.225.4.5.6.7 "My  plane"`)
	f.Fuzz(func(t *testing.T, text string) {
		c := config{types: map[string]wire.Type{}}
		if err := c.addType(text); (err == nil) != (len(c.types) == 1) {
			t.Fatalf("%v, and %v", err, c.types)
		}
	})
}

func TestForwardingBundlesWhatIsInRange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, _ := fakeLink(t, "dis.range=25")
		var forwarded tap
		l.Forward(forwarded.put, []udp.Address{udp.Local(5069)})
		l.Trace().Messages.Store(true)
		l.Show(&ig.Scene{})
		var want []byte
		for i := range 40 {
			pdu := remote(uint16(i), float64(i+1)).Append(nil)
			if l.receive(pdu, peer); i < 25 {
				want = append(want, pdu...)
			}
		}
		start(t, l)
		time.Sleep(frame)
		if got := forwarded.take(); len(got) != 3 || len(got[0]) != 1440 || !bytes.Equal(slices.Concat(got...), want) {
			t.Errorf("%d datagrams, of %d bytes in all", len(got), len(slices.Concat(got...)))
		}
		l.Resend()
		l.Resend()
		time.Sleep(2 * entity.SweepEvery)
		again := forwarded.take()
		if !bytes.Equal(slices.Concat(again...), want) {
			t.Errorf("a late channel got %d bytes, want %d", len(slices.Concat(again...)), len(want))
		}
		s, lines := l.Status(), l.Trace().Lines(0)
		if s.PacketsIn != 40 || int(s.PacketsOut) != 3+len(again) || s.Clients != 1 || s.Sessions[1].Details[0].Value != "40" || len(s.Errors) != 0 {
			t.Errorf("%+v", s)
		}
		if len(lines) != 90 || !strings.HasPrefix(lines[1].Text, "Entity State 1:2:0") {
			t.Errorf("%d lines of trace: %v", len(lines), lines[1])
		}
	})
}

func TestChannelsOnTheExercisesPortGetNoEcho(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, _ := fakeLink(t, "dis.listen=local:5069")
		var forwarded tap
		l.Forward(forwarded.put, []udp.Address{udp.Local(5069)})
		start(t, l)
		l.receive(remote(1, 0).Append(nil), peer)
		l.receive([]byte{4, 0, 200, 200, 0, 0, 0, 0, 12, 0, 0, 0}, peer) // the viewpoint protocol's
		time.Sleep(time.Second)
		if s := l.Status(); forwarded.take() != nil || s.PacketsIn != 1 || len(s.Errors) != 0 {
			t.Errorf("%+v", s)
		}
	})
}

func TestStuckChannelsHoldNothingUp(t *testing.T) {
	l, _ := fakeLink(t)
	l.Forward(nil, nil) // and it is never run
	e := remote(1, 0)
	e.Records = make([]wire.Record, wire.MaxRecords)
	pdu := e.Append(nil)
	for range maxBacklog/len(pdu) + 3 {
		l.receive(pdu, peer)
	}
	if s := l.Status(); s.Errors[backlog] != 3 {
		t.Errorf("%+v", s)
	}
}

func TestTheListOfEntities(t *testing.T) {
	l, _ := fakeLink(t)
	l.Show(&ig.Scene{World: &ig.World{Body: &body.Body{Radius: 6e5}}, Eye: plane().Motion})
	e := remote(1, 0)
	e.Position, e.Angles, e.Marking = wire.Point{0, 600100, 0}, wire.Vector{math.Pi, 0, -math.Pi / 2}, wire.MarkingOf("<b>") // level, heading east
	l.receive(remote(2, 0).Append(e.Append(nil)), peer)
	w := httptest.NewRecorder()
	l.Entities().ServeHTTP(w, httptest.NewRequest("GET", "/", nil))
	var list []map[string]any
	if err := json.Unmarshal(w.Body.Bytes(), &list); err != nil || len(list) != 2 {
		t.Fatalf("%v: %s", err, w.Body)
	}
	for name, want := range map[string]float64{"latitude": 0, "longitude": 90, "altitude": 100, "heading": 90, "pitch": 0, "roll": 0} {
		if got, ok := list[0][name].(float64); !ok || math.Abs(got-want) > 1e-4 {
			t.Errorf("%s is %v, want %v", name, list[0][name], want)
		}
	}
	if list[0]["id"] != "1:2:1" || list[0]["marking"] != "<b>" || list[0]["inRange"] != false || list[1]["latitude"] != nil {
		t.Errorf("%v", list)
	}
}

// meet shows each link a vessel until it has as many entities as it should. The first must have no faults.
func meet(t *testing.T, want int, links ...*Link) {
	t.Helper()
	deadline := time.After(30 * time.Second)
	for _, l := range links {
		for len(l.table.List(time.Now())) != want {
			for _, l := range links {
				l.Show(&ig.Scene{Models: []ig.Model{plane()}})
			}
			select {
			case <-time.After(5 * time.Millisecond):
			case <-deadline:
				t.Fatalf("want %d entities: %+v", want, l.Status())
			}
		}
	}
	s := links[0].Status()
	if delete(s.Errors, sendFailed); len(s.Errors) != 0 { // the first may beat a cable coming up
		t.Errorf("%+v", s)
	}
}

func TestThreeGantrysOnOnePort(t *testing.T) {
	first := openLink(t, "dis.listen=127.0.0.1:0")
	defer first.Close()
	local := udp.Local(first.config.port.Listen.Port()).String()
	var links []*Link
	var stop func()
	for _, site := range []string{"1", "2", "3"} {
		links = append(links, openLink(t, "dis.listen="+local, "dis.send="+local, "dis.site="+site, "dis.timeout=3600"))
		stop = start(t, links[len(links)-1])
	}
	meet(t, 2, links...)
	stop()
	meet(t, 1, links[:2]...)
}
