package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/monitor"
)

func TestPins(t *testing.T) {
	r := start(t, "")
	c := r.dial()
	c.send(`{"type": "subscribe", "signals": ["flight.ias", "control.gear"], "rate": 50}`)
	r.do("POST", active+"/controls", `{"sim.paused": true}`)
	r.do("POST", pinsPath, `{"signal": "flight.ias", "value": "77"}`)
	if frame := c.untilSignal("flight.ias", 77.0); fmt.Sprint(frame["pinned"]) != "[flight.ias]" || r.signal("flight.ias") == 77.0 {
		t.Errorf("the frame is %v, and the world has %v", frame, r.signal("flight.ias"))
	}

	const sweep = `[{"signal":"flight.ias","value":100,"sweep":{"to":200,"period":60}}]`
	if res := r.do("POST", pinsPath, strings.Trim(sweep, "[]")); strings.TrimSpace(res.body) != sweep {
		t.Errorf("the pins are %s", res.body)
	}
	c.until(func(m object) bool { return m["signals"].(object)["flight.ias"].(float64) > 100.5 }) // although it is paused

	r.do("DELETE", pinsPath+"/flight.ias", "")
	c.until(func(m object) bool { return m["pinned"] == nil })

	pinned := 0
	for _, entry := range get[[]catalogEntry](r, active+"/catalog") {
		if entry.Kind == "number" && entry.Min == nil && entry.Max == nil || entry.Kind == "bool" {
			if r.do("POST", pinsPath, fmt.Sprintf(`{"signal": %q, "value": 1}`, entry.Name)).status == http.StatusOK {
				pinned++
			}
		}
	}
	if left := r.do("DELETE", pinsPath, "").body; pinned != 64 || left != "[]\n" {
		t.Errorf("%d pins were taken, and %s are left", pinned, left)
	}
}

func TestPanelRefusals(t *testing.T) {
	r := start(t, "")
	for _, tc := range []struct {
		method, path, body string
		status             int
		words              string
	}{
		{"POST", pinsPath, `{"signal": "flight.ias"}`, 400, "needs a signal and a value"},
		{"POST", pinsPath, `{"signal": "flight.nope", "value": 1}`, 422, "flight.nope"},
		{"POST", pinsPath, `{"signal": "control.stage", "value": true}`, 422, "is an event"},
		{"POST", pinsPath, `{"signal": "flight.ias", "value": "NaN"}`, 422, "finite"},
		{"POST", pinsPath, `{"signal": "flight.ias", "value": 1e300}`, 422, "takes"},
		{"POST", pinsPath, `{"signal": "vessel.name", "value": "` + strings.Repeat("x", 65) + `"}`, 422, "64 bytes"},
		{"POST", pinsPath, `{"signal": "flight.ias", "value": 1, "sweep": {"to": 2}}`, 422, "period is 0.1 to 3600"},
		{"POST", pinsPath, `{"signal": "control.throttle", "value": 0, "sweep": {"to": 2, "period": 1}}`, 422, "takes 0 to 1"},
		{"POST", pinsPath, `{"signal": "control.gear", "value": 0, "sweep": {"to": 1, "period": 1}}`, 422, "not swept"},
		{"DELETE", pinsPath + "/flight.ias", "", 404, "not pinned"},
		{"GET", linksPath + "/nope/trace", "", 404, "no link called"},
		{"GET", linksPath + "/http/trace?after=-1", "", 400, "after is"},
		{"POST", linksPath + "/http/trace", `{"messages": "yes"}`, 400, "cannot be a JSON string"},
		{"POST", linksPath + "/http/actions", `{"session": "x", "action": "release"}`, 404, "no session"},
		{"GET", "/api/v1/railway", "", 404, "no railway"},
	} {
		if res := r.do(tc.method, tc.path, tc.body); res.status != tc.status || !strings.Contains(res.body, tc.words) {
			t.Errorf("%s %s %s: %d %s", tc.method, tc.path, tc.body, res.status, res.body)
		}
	}
	if pins := get[[]any](r, pinsPath); len(pins) != 0 {
		t.Errorf("refused pins stand: %v", pins)
	}
}

func TestTheTraceHidesTheToken(t *testing.T) {
	const token = "0123456789abcdef"
	r := start(t, token)
	const signed = "?token=" + token
	r.do("POST", linksPath+"/http/trace"+signed, `{"messages": true, "frames": true}`)
	r.do("GET", "/"+signed, "")
	r.do("POST", active+"/controls", `{"control.lights": true}`, "Authorization", "Bearer "+token)
	r.do("POST", active+"/controls"+signed, `{"`+token+`": 1}`)
	r.do("GET", "/"+token+signed, "")
	peer := monitor.Name("a socket")
	r.traceMessage(monitor.In, &peer, []byte(token))

	shown := fmt.Sprint(get[[]monitor.Line](r, linksPath+"/http/trace"+signed), r.Status())
	for _, want := range []string{`POST /api/v1/vessels/active/controls {"control.lights": true}`, `200 {"applied":1}`, "GET /", "2A 2A 2A"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in %s", want, shown)
		}
	}
	if strings.Contains(shown, token) || strings.Contains(shown, fmt.Sprintf("% X", token)) {
		t.Errorf("the token is in %s", shown)
	}
}
