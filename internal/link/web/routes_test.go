package web

import (
	"encoding/json"
	"io/fs"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/sim"
	pages "github.com/gantry-sim/gantry/web"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/time/rate"
)

type object = map[string]any

func TestReading(t *testing.T) {
	r := start(t, "")
	vessels := get[[]object](r, "/api/v1/vessels")
	if len(vessels) != 1 || vessels[0]["active"] != true {
		t.Fatalf("vessels: %v", vessels)
	}
	byID := "/api/v1/vessels/" + vessels[0]["id"].(string)
	all := get[object](r, byID+"/signals")
	if all["vessel.name"] != vessels[0]["name"] || all["vessel.situation"] != "prelaunch" {
		t.Errorf("signals: %v", all)
	}
	want := object{"control.rcs": false, "orbit.body": "Kerbin"}
	if got := get[object](r, active+"/signals?names=control.rcs,orbit.body"); !cmp.Equal(got, want) {
		t.Errorf("chosen signals: %v", got)
	}

	catalog := map[any]object{}
	for _, entry := range get[[]object](r, byID+"/catalog") {
		catalog[entry["name"]] = entry
	}
	for name := range all {
		if catalog[name] == nil {
			t.Errorf("the catalogue lacks %s", name)
		}
	}
	if e := catalog["control.throttle"]; e["kind"] != "number" || e["control"] != true || e["min"] != 0.0 || e["max"] != 1.0 {
		t.Errorf("the throttle's entry: %v", e)
	}

	if stages := get[[]object](r, byID+"/stages"); stages[0]["stage"] != all["vessel.stage"].(float64)-1 {
		t.Errorf("stages: %v", stages)
	}
	m := get[struct {
		Radius   float64
		Position [2]float64
	}](r, byID+"/map")
	if height := math.Hypot(m.Position[0], m.Position[1]) - m.Radius; m.Radius != 600e3 || math.Abs(height-all["flight.altitude"].(float64)) > 1 {
		t.Errorf("map: %+v", m)
	}
}

func TestControlsAreAppliedBeforeTheAnswer(t *testing.T) {
	r := start(t, "")
	res := r.do("POST", active+"/controls", `{"control.throttle":0.25,"control.lights":true}`,
		"Content-Type", "application/x-www-form-urlencoded") // as curl -d sends it
	if res.body != `{"applied":2}`+"\n" || r.signal("control.throttle") != 0.25 || r.signal("control.lights") != true {
		t.Errorf("got %d %s", res.status, res.body)
	}
}

func TestControlsAreAllOrNone(t *testing.T) {
	r := start(t, "")
	stage := r.signal("vessel.stage")
	res := r.do("POST", active+"/controls", `{"control.lights":true,"control.stage":true,"control.throttle":2}`)
	r.set(`{"control.rcs":true}`) // whatever was queued has run by now
	if res.status != http.StatusUnprocessableEntity || r.signal("control.lights") != false || r.signal("vessel.stage") != stage {
		t.Errorf("got %d %s, and something changed", res.status, res.body)
	}
}

func TestEventsGoLast(t *testing.T) {
	s := server{host: hosttest.Start(t, "pad")}
	cmds := []sim.Command{{Name: "control.stage"}, {Name: "control.yaw"}, {Name: "vessel.focus"}, {Name: "control.sas"}}
	if err := s.address(cmds, "active"); err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"control.yaw", "control.sas", "control.stage", "vessel.focus"} {
		if c := cmds[i]; c.Name != want || c.Source != "web" || c.Vessel == "active" {
			t.Errorf("command %d is %+v; want %s", i, c, want)
		}
	}
}

func TestErrors(t *testing.T) {
	r := start(t, "")
	for _, tc := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{"GET", "/api/v2/vessels", "", 404, "/api/v1/vessels"},
		{"GET", "/embed.go", "", 404, "nothing is at"},
		{"GET", "/lib", "", 404, "nothing is at"},
		{"GET", "/api/v1/vessels/ghost/signals", "", 404, "ghost"},
		{"GET", "/api/v1/vessels/ghost/catalog", "", 404, "ghost"},
		{"GET", "/api/v1/vessels/ghost/stages", "", 404, "ghost"},
		{"GET", "/api/v1/vessels/ghost/map", "", 404, "ghost"},
		{"POST", "/api/v1/vessels/ghost/controls", "{}", 404, "ghost"},
		{"GET", active + "/signals?names=flight.altitud", "", 422, `"flight.altitude"`},
		{"GET", active + "/controls", "", 405, "takes POST"},
		{"POST", "/", "", 405, "takes GET"},
		{"GET", "/api/v1/frames", "", 426, "WebSocket"},
		{"POST", active + "/controls", "throttle=1", 400, "JSON object"},
		{"POST", active + "/controls", `{"control.throtle":1}`, 422, "control.throttle"},
		{"POST", active + "/controls", `{"flight.altitude":1}`, 422, "not set"},
		{"POST", active + "/controls", strings.Repeat(" ", maxBody) + "{}", 413, "65536"},
	} {
		res := r.do(tc.method, tc.path, tc.body)
		var body struct{ Error string }
		if err := json.Unmarshal([]byte(res.body), &body); err != nil || res.status != tc.status || !strings.Contains(body.Error, tc.says) {
			t.Errorf("%s %s: got %d %s; want %d with %q", tc.method, tc.path, res.status, res.body, tc.status, tc.says)
		}
	}
}

func TestRequestRate(t *testing.T) {
	s := server{Link: &Link{}, host: hosttest.Start(t, "pad"), requests: rate.NewLimiter(0, costlyWork+1)}
	routes := s.routes()
	var got []int
	for _, path := range []string{active + "/map", active + "/map", active + "/signals", active + "/signals", "/healthz"} {
		w := httptest.NewRecorder()
		routes.ServeHTTP(w, httptest.NewRequest("GET", path, nil))
		got = append(got, w.Code)
	}
	if want := []int{200, 429, 200, 429, 200}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestEveryPageFileIsServedWithItsType(t *testing.T) {
	r := start(t, "")
	err := fs.WalkDir(pages.Files, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			res := r.do("GET", "/"+name, "")
			if res.status != 200 || res.header.Get("Content-Type") == "" || res.header.Get("Content-Security-Policy") == "" {
				t.Errorf("%s: %d %v", name, res.status, res.header)
			}
		}
		return err
	})
	if err != nil || !strings.Contains(r.do("GET", "/", "").body, "<title>Gantry cockpit") {
		t.Errorf("no cockpit at /: %v", err)
	}
}

func TestLinksAndMetricsAgree(t *testing.T) {
	r := start(t, "")
	r.do("GET", "/nowhere", "")
	links := get[[]host.LinkStatus](r, "/api/v1/links")
	if l := links[0]; l.Name != "http" || l.PacketsIn != 2 || l.BytesIn == 0 || l.Errors["badRequest"] != 1 {
		t.Errorf("links: %+v", links)
	}
	body := r.do("GET", "/metrics", "").body
	for _, line := range []string{
		`gantry_link_packets_total{direction="in",link="http"} 3`,
		`gantry_link_errors_total{kind="badRequest",link="http"} 1`,
		`gantry_link_state{link="http",state="listening"} 1`,
		`gantry_vessels 1`,
		`# TYPE gantry_ticks_total counter`,
		`# TYPE gantry_tick_lateness_seconds histogram`,
	} {
		if !strings.Contains(body, line+"\n") {
			t.Errorf("/metrics lacks %s", line)
		}
	}
}
