package queue

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/sweeptest"
)

var coast = sweep.Plan{Vary: []string{"orbit.eccentricity=uniform(0,0.01)"}, Length: 0.1, Signals: []string{"orbit.apoapsis"}}

const goodRow = `{"run":2,"result":"ok","cells":["0.1","1e5"],"end":{"body":"Kerbin","latitude":1,"longitude":2}}`

func TestRowsAndRunsAreBounded(t *testing.T) {
	_, s := sweeptest.Open(t, "probe", coast)
	for text, want := range map[string]bool{
		goodRow: true,
		strings.Replace(goodRow, `"latitude":1`, `"latitude":1e308`, 1):          false,
		strings.Replace(goodRow, "1e5", strings.Repeat("1", maxRow), 1):          false,
		`{"run":1,"result":"error","note":"` + strings.Repeat("x", 1000) + `…"}`: true,
		`{"run":1,"result":"error","note":"` + strings.Repeat("x", 1001) + `…"}`: false,
	} {
		if _, ok := decodeRow([]byte(text), s); ok != want {
			t.Errorf("%.100s (%d bytes): taken is %v", text, len(text), ok)
		}
	}
	for text, want := range map[string]bool{"1": true, "1000000": true, "1000001": false, "0": false, "": false, "1x": false} {
		if _, ok := decodeRun([]byte(text)); ok != want {
			t.Errorf("the run %q: taken is %v", text, ok)
		}
	}
	if _, err := encodeRow(sweep.Row{Cells: []string{strings.Repeat("x", 4000)}}, 4096); err == nil {
		t.Error("a row that the server would refuse was encoded")
	}
}

func TestAWorkerVetsAPlan(t *testing.T) {
	in, _ := sweeptest.Open(t, "probe", coast)
	for want, plan := range map[string]sweep.Plan{
		"--for": {Length: 1e300}, "--timeout": {Timeout: -1}, "up to 10000": {Expect: make([]string, 10001)}, "--allow-scripts": {Command: []string{}},
	} {
		data, _ := json.Marshal(sweep.Inputs{Plan: plan, Kit: in.Kit})
		if err := new(Worker).open(data, digestOf(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want a word of %s", err, want)
		}
		if err := new(Worker).open(data[1:], digestOf(data)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("inputs that lack a byte: %v", err)
		}
	}
}

// FuzzRow holds that any row which is taken can be written out with the others.
func FuzzRow(f *testing.F) {
	_, s := sweeptest.Open(f, "probe", coast)
	flown := sweeptest.Fly(f, s, 3, 1).Rows
	f.Add([]byte(goodRow))
	f.Add([]byte(`{"run":1,"result":"failed","note":"why","cells":["NaN","-1e150"]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		row, ok := decodeRow(data, s)
		if !ok {
			return
		}
		table := s.NewTable(len(flown))
		for _, r := range append([]sweep.Row{row}, flown...) {
			sweeptest.Must(t, table.Add(r))
		}
		summary := table.Summary()
		sweeptest.Must(t, table.WriteCSV(io.Discard))
		sweeptest.Must(t, summary.Write(io.Discard))
		sweeptest.Must(t, json.NewEncoder(io.Discard).Encode(summary))
	})
}

// FuzzJob gives a worker a plan and a run. The kit has its own target.
func FuzzJob(f *testing.F) {
	in, _ := sweeptest.Open(f, "probe", coast)
	kit, _ := json.Marshal(in.Kit)
	f.Add(`{"seed":1,"vary":["at.1=0..1:0.1","part.core.mass*=normal(1,0.1)"],"for":1,"until":"orbit.apoapsis<0","at":["0:control.sas"],"expect":["max(flight.altitude)>1"],"signals":["vessel.mass"]}`, "7")
	f.Add(`{"vary":["env.A=1,2"],"command":["true"],"timeout":1}`, "1")
	f.Fuzz(func(t *testing.T, plan, job string) {
		w, data := new(Worker), []byte(`{"Plan":`+plan+`,"Kit":`+string(kit)+`}`)
		run, ok := decodeRun([]byte(job))
		if !ok || w.open(data, digestOf(data)) != nil {
			return
		}
		if w.sweep.Command != nil {
			t.Fatal("a worker that allows no scripts took one")
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second/10) // a plan may ask for a long flight
		defer cancel()
		if row, err := w.sweep.Fly(ctx, run); err == nil && (!w.sweep.Fits(&row) || strings.HasPrefix(row.Note, "a fault in Gantry")) {
			t.Fatalf("%+v", row)
		}
	})
}

func FuzzAddress(f *testing.F) {
	f.Add("nats://", "@host:1,tls://[::1]")
	f.Add("user:", "@host")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "S3CRET"
		u, err := parseURL(before + secret + after)
		if err != nil || strings.Contains(before+after, secret) || strings.Contains(u.User.String(), ",") || !strings.Contains(u.User.String(), secret) {
			return
		}
		if shown := Redact(before + secret + after); strings.Contains(shown, secret) {
			t.Fatalf("it shows %q", shown)
		}
	})
}
