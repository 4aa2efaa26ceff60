package gauge

import (
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

func TestAPinReachesAGauge(t *testing.T) {
	c, _, h := connect(t, "pad")
	if err := h.Pin(host.Pin{Signal: "flight.altitude", Value: signal.Num(12345)}); err != nil {
		t.Fatal(err)
	}
	for got := 0.0; got != 12345; {
		got = c.state()[wire.Altitude]
	}
	if altitude := read(t, h, "flight.altitude").Num; altitude > 200 {
		t.Errorf("the vessel has moved to %v m", altitude)
	}
	h.UnpinAll()
	for got := 12345.0; got > 200; {
		got = c.state()[wire.Altitude]
	}
}

func TestTraceAndSessions(t *testing.T) {
	c, l, _ := connect(t, "pad")
	l.Trace().Messages.Store(true)
	l.Trace().Frames.Store(true)
	c.write("rubbish!")
	c.setThrottle(40)
	c.state() // the one before has been traced by now
	addr, lines := c.conn.LocalAddr().String(), l.Trace().Lines(0)
	for _, want := range []string{"72 75 62 62 69 73 68 21", "input control.throttle=40", " control.throttle=40 control.sas="} {
		if !slices.ContainsFunc(lines, func(l monitor.Line) bool { return l.Peer == addr && strings.Contains(l.Text, want) }) {
			t.Errorf("no %q in %v", want, lines)
		}
	}
	s := l.Status()
	if len(s.Sessions) != 1 || s.Sessions[0].ID != addr || s.Sessions[0].Details[2].Value != "1" || s.Latest["foreign"] != "from "+addr {
		t.Errorf("the status is %+v", s)
	}
}
