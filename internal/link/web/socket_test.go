package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

type client struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
}

func (r *rig) dial() *client {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 30*time.Second) // only a failing test waits this long
	r.t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, r.base+"/api/v1/frames", &websocket.DialOptions{HTTPClient: r.client})
	if err != nil {
		r.t.Fatal(err)
	}
	conn.SetReadLimit(1 << 20)
	r.t.Cleanup(func() { _ = conn.CloseNow() })
	return &client{r.t, ctx, conn}
}

func (c *client) send(message string) {
	c.t.Helper()
	if err := c.conn.Write(c.ctx, websocket.MessageText, []byte(message)); err != nil {
		c.t.Fatal(err)
	}
}

// until reads messages until one is wanted.
func (c *client) until(wanted func(object) bool) object {
	c.t.Helper()
	for {
		_, data, err := c.conn.Read(c.ctx)
		var m object
		if err == nil {
			err = json.Unmarshal(data, &m)
		}
		if err != nil {
			c.t.Fatal(err)
		}
		if wanted(m) {
			return m
		}
	}
}

func (c *client) next(kind string) object {
	c.t.Helper()
	return c.until(func(m object) bool { return m["type"] == kind })
}

func (c *client) untilSignal(name string, want any) object {
	c.t.Helper()
	return c.until(func(m object) bool { return m["type"] == "frame" && m["signals"].(object)[name] == want })
}

func (c *client) closedWith() websocket.StatusCode {
	for {
		if _, _, err := c.conn.Read(c.ctx); err != nil {
			return websocket.CloseStatus(err)
		}
	}
}

func TestFramesAndControls(t *testing.T) {
	r := start(t, "")
	c := r.dial()
	c.send(`{"type":"subscribe","signals":["control.throttle","time"],"rate":50}`)
	first := c.next("frame")
	if s := first["signals"].(object); len(s) != 2 || s["time"] != first["time"] || first["flying"] != true || first["markers"] != nil {
		t.Errorf("first frame: %v", first)
	}
	c.send(`{"type":"controls","controls":{"control.throttle":0.375}}`)
	if later := c.untilSignal("control.throttle", 0.375); later["clock"].(float64) <= first["clock"].(float64) {
		t.Errorf("the clock stood still: %v", later)
	}
	c.send(`{"type":"controls","id":7,"controls":{"control.lights":true}}`)
	if done := c.next("done"); done["id"] != 7.0 || r.signal("control.lights") != true {
		t.Errorf("got %v before the control was applied", done)
	}
	c.send(`{"type":"subscribe","signals":["orbit.body"]}`)
	if s := c.untilSignal("orbit.body", "Kerbin")["signals"].(object); len(s) != 1 {
		t.Errorf("the old subscription lives on: %v", s)
	}
	if s := r.Status(); s.Clients != 1 || s.State != "connected" {
		t.Errorf("status: %+v", s)
	}
}

func TestFramesKeepToTheRateAndGoOnWhilePaused(t *testing.T) {
	r := start(t, "")
	c := r.dial()
	c.send(`{"type":"subscribe","signals":["sim.paused"],"rate":10}`)
	var tenth object
	for range 10 {
		tenth = c.next("frame")
	}
	if clock := tenth["clock"].(float64); clock < 0.875 { // nine periods, less the quarter that a frame may be early
		t.Errorf("ten frames in %v s", clock)
	}
	r.set(`{"sim.paused":true}`)
	if a, b := c.untilSignal("sim.paused", true), c.next("frame"); a["time"] != b["time"] {
		t.Errorf("time went on: %v, then %v", a, b)
	}
}

func TestExtras(t *testing.T) {
	r := start(t, "")
	c := r.dial()
	c.send(`{"type":"subscribe","extras":["markers","vessels","stages","map","log"]}`)
	if vessels := c.next("vessels")["vessels"].([]any); len(vessels) != 1 {
		t.Errorf("vessels: %v", vessels)
	}
	if stages := c.next("stages")["stages"].([]any); len(stages) < 2 {
		t.Errorf("stages: %v", stages)
	}
	if m := c.next("map")["map"].(object); m["body"] != "Kerbin" {
		t.Errorf("map: %v", m)
	}
	r.set(`{"control.throttle":1,"control.stage":true}`)
	seen, markers := map[any]bool{}, false
	c.until(func(m object) bool {
		lines, _ := m["log"].([]any)
		for _, line := range lines {
			seq := line.(object)["seq"]
			if seen[seq] {
				t.Errorf("log line %v came twice", seq)
			}
			seen[seq] = true
		}
		markers = markers || m["markers"] != nil
		return markers && len(seen) > 0
	})
}

func TestRefusalsLeaveTheSocketOpen(t *testing.T) {
	c := start(t, "").dial()
	c.send(`{"type":"subscribe","signals":["orbit.body"]}`)
	for message, says := range map[string]string{
		`{"id":3,"type":"subscribe","signals":["flight.altitud"]}`:                   "flight.altitude",
		`{"id":3,"type":"subscribe","vessel":"ghost"}`:                               "ghost",
		`{"id":3,"type":"controls","controls":{"control.pitch":2}}`:                  "-1 to 1",
		`{"id":3,"type":"controls","vessel":"ghost","controls":{"control.pitch":1}}`: "ghost",
		`{"id":3,"type":"dance"}`:                                                    "dance",
	} {
		c.send(message)
		if m := c.next("error"); m["id"] != 3.0 || !strings.Contains(m["error"].(string), says) {
			t.Errorf("%s: got %v", message, m)
		}
	}
	c.untilSignal("orbit.body", "Kerbin")
}

func TestAxesCentreWhenTheSocketEnds(t *testing.T) {
	for name, end := range map[string]func(*client){
		"closed": func(c *client) { _ = c.conn.CloseNow() },
		"silent": func(*client) {}, // it reads no more, so it answers no ping
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, "")
			pilot, watcher := r.dial(), r.dial()
			r.set(`{"control.roll":0.25}`)
			pilot.send(`{"type":"controls","id":1,"controls":{"control.pitch":1,"control.throttle":0.5}}`)
			pilot.next("done")
			watcher.send(`{"type":"subscribe","signals":["control.pitch","control.roll","control.throttle"]}`)
			end(pilot)
			if s := watcher.untilSignal("control.pitch", 0.0)["signals"].(object); s["control.throttle"] != 0.5 || s["control.roll"] != 0.25 {
				t.Errorf("more than the socket's own axis moved: %v", s)
			}
		})
	}
}

// await reads frames, as a clock, until the link's status is as wanted.
func (r *rig) await(wanted func() bool) {
	r.t.Helper()
	c := r.dial()
	c.send(`{"type":"subscribe","rate":50}`)
	c.until(func(object) bool { return wanted() })
}

func TestAnEndedSocketLeavesTheAutopilotAlone(t *testing.T) {
	r := start(t, "")
	c := r.dial()
	c.send(`{"type":"controls","id":1,"controls":{"control.pitch":1}}`)
	c.next("done")
	r.set(`{"control.pilot":"ascent"}`)
	_ = c.conn.CloseNow()
	r.await(func() bool { return r.Status().Clients == 1 })
	r.set(`{"control.lights":true}`) // whatever was queued has run by now
	if pilot := r.signal("control.pilot"); pilot != "ascent" {
		t.Errorf("the pilot is %v", pilot)
	}
}

func TestASlowReaderLosesOldFrames(t *testing.T) {
	r := start(t, "")
	var names []string
	for name := range get[object](r, active+"/signals") {
		names = append(names, name)
	}
	slow := r.dial()
	slow.send(fmt.Sprintf(`{"type":"subscribe","rate":50,"signals":%s}`, encode(names)))

	// Once the buffers are full only the small frames of await's own socket go out.
	var last uint64
	var stalled int
	r.await(func() bool {
		sent := r.Status().BytesOut
		if stalled++; sent-last > 1000 {
			stalled = 0
		}
		last = sent
		return stalled == 20
	})
	frame := slow.until(func(m object) bool { return m["dropped"].(float64) > 0 })
	if counted := r.Status().Errors["droppedFrames"]; float64(counted) < frame["dropped"].(float64) {
		t.Errorf("the link counted %d, the frame %v", counted, frame["dropped"])
	}
}

func TestSocketLimits(t *testing.T) {
	t.Run("size", func(t *testing.T) {
		c := start(t, "").dial()
		c.send(strings.Repeat(" ", maxBody+1))
		if code := c.closedWith(); code != websocket.StatusMessageTooBig {
			t.Errorf("closed with %v", code)
		}
	})
	t.Run("rate", func(t *testing.T) {
		c := start(t, "").dial()
		for range messageRate { // each counts for ten
			c.send(`{"type":"subscribe"}`)
		}
		if code := c.closedWith(); code != websocket.StatusPolicyViolation {
			t.Errorf("closed with %v", code)
		}
	})
	t.Run("sockets", func(t *testing.T) {
		r := start(t, "")
		for range maxSockets {
			r.dial()
		}
		if res := r.do("GET", "/api/v1/frames", "", "Upgrade", "websocket"); res.status != http.StatusServiceUnavailable {
			t.Errorf("got %d %s", res.status, res.body)
		}
	})
}
