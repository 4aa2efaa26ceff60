package validate

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

var update = flag.Bool("update", false, "remake the table and plots of docs/validation.md")

const foot = 0.3048

// The measures, and how far from NASA's tool each may be.
var measures = [3]struct {
	name  string
	limit float64
}{{"position, m", 0.02}, {"velocity, m/s", 0.002}, {"attitude, °", 0.02}}

// sample is one second of a flight. Angles are in degrees.
type sample struct {
	latitude, longitude, altitude float64
	velocity                      geom.Vec // north, east and down
	angles                        geom.Vec // heading, pitch and roll
}

// checkCase is a case as both flew it.
type checkCase struct {
	number       int
	description  string
	ours, theirs []sample
	misses       [3][]float64
}

func readTool5(t *testing.T, number int) (samples []sample) {
	paths, _ := filepath.Glob(filepath.Join(outside.Path(t, "nesc"), fmt.Sprintf("Atmos_%02d_*", number), "*_sim_05.csv"))
	if len(paths) != 1 {
		t.Fatalf("found %v", paths)
	}
	text, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) != 32 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		get := func(name string) float64 {
			for i, header := range rows[0] {
				if x, err := strconv.ParseFloat(strings.TrimSpace(row[i]), 64); strings.TrimSpace(header) == name && err == nil {
					return x
				}
			}
			t.Fatalf("no number in the column %s", name)
			return 0
		}
		samples = append(samples, sample{
			get("latitude_deg"), get("longitude_deg"), get("altitudeMsl_ft") * foot,
			geom.V(get("feVelocity_ft_s_X"), get("feVelocity_ft_s_Y"), get("feVelocity_ft_s_Z")).Scale(foot),
			geom.V(get("eulerAngle_deg_Yaw"), get("eulerAngle_deg_Pitch"), get("eulerAngle_deg_Roll")),
		})
	}
	return samples
}

func flyCase(t *testing.T, number int) *checkCase {
	c := &checkCase{number: number, theirs: readTool5(t, number)}
	catalog, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := catalog.Scenario(fmt.Sprintf("../../examples/nesc/%02d.cfg", number))
	if err != nil {
		t.Fatal(err)
	}
	w, err := catalog.World(scenario)
	if err != nil {
		t.Fatal(err)
	}
	c.description = scenario.Description
	v := w.Find(sim.Active)
	for second, want := range c.theirs {
		for w.Tick < w.TickAt(float64(second)) {
			w.Advance(1)
		}
		s, err := w.View().Signals(sim.Active)
		if err != nil {
			t.Fatal(err)
		}
		got := sample{
			s["flight.latitude"].Num, s["flight.longitude"].Num, s["flight.altitude"].Num, body.Horizon(v.Up).Unrotate(v.GroundSpeed()),
			geom.V(math.Remainder(s["flight.heading"].Num, 360), s["flight.pitch"].Num, s["flight.roll"].Num),
		}
		c.ours = append(c.ours, got)
		place := func(s sample) geom.Vec {
			return v.Body.Place(body.Up(s.latitude*geom.Degree, s.longitude*geom.Degree), s.altitude)
		}
		angle := 0.0
		for _, miss := range got.angles.Sub(want.angles).Array() {
			angle = max(angle, math.Abs(math.Remainder(miss, 360)))
		}
		for i, miss := range []float64{place(got).Sub(place(want)).Len(), got.velocity.Sub(want.velocity).Len(), angle} {
			if c.misses[i] = append(c.misses[i], miss); !(miss <= measures[i].limit) {
				t.Errorf("case %d at %d s: %s is off by %g", number, second, measures[i].name, miss)
			}
		}
	}
	return c
}

func TestNASACheckCases(t *testing.T) {
	var cases []*checkCase
	for number := 1; number <= 10; number++ {
		cases = append(cases, flyCase(t, number))
	}
	t.Log("\n" + table(cases))
	if *update {
		writeReport(t, cases)
	}
}
