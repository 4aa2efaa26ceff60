package rail

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/cfg"
	_ "github.com/gantry-sim/gantry/internal/seeded"
)

// load reads the body of a RAILWAY, in which a semicolon ends a line.
func load(text string) (*Layout, error) {
	root, _, err := cfg.Parse("test.cfg", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		return nil, err
	}
	return Load(root)
}

// ring has a passing loop, whose second track is laid backward, and closes by itself.
const ring = `TRACK { id = a; from = w; to = e; heading = 90; straight = 1000, 5 }
	TRACK { id = loop; from = e; to = w; backward = true; right = 300, 8, -5; left = 300, 8, -5; straight = 700, -5 }
	TRACK { id = round; from = e; to = w; left = 400, 180; straight = 1000, -5; left = 400, 170 }`

func apart(a, b Spot) float64 {
	return math.Hypot(math.Hypot(a.North-b.North, a.East-b.East), a.Height-b.Height)
}

func TestShapes(t *testing.T) {
	l, err := load(ring)
	if err != nil {
		t.Fatal(err)
	}
	round := &l.Tracks[2]
	if want := 1000 + 2*math.Pi*400; math.Abs(round.Length-want) > 1e-6 {
		t.Errorf("length %v; want %v", round.Length, want)
	}
	if got := round.At(math.Pi * 200); apart(got, Spot{North: 400, East: 1400, Height: 5}) > 1e-9 || math.Abs(got.Heading) > 1e-12 {
		t.Errorf("a quarter of the way round is at %+v", got)
	}
	if len(l.Switches) != 2 || l.Switches[0].ID != "w" || l.Switches[0].Routes() != [2]int{0, 1} {
		t.Errorf("switches %+v", l.Switches)
	}
	for _, s := range round.Trace(1e6, 0.01)[:20] {
		if d := math.Hypot(s.North-400, s.East-1000); math.Abs(d-400) > 1e-9 {
			t.Errorf("%+v is %v from the curve's centre", s, d)
		}
	}
}

func TestTrackClosesOnItsPoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		north, east := rapid.Float64Range(500, 3000).Draw(t, "north"), rapid.Float64Range(-400, 400).Draw(t, "east")
		heading := rapid.Float64Range(-60, 60).Draw(t, "heading")
		l, err := load(fmt.Sprintf("TRACK { id = a; from = p; north = %v; east = %v; height = 4; heading = %v; straight = 50 } TRACK { id = b; to = p; north = 0 }", north, east, heading))
		if err != nil {
			t.Fatal(err)
		}
		if end, goal := l.Tracks[1].At(l.Tracks[1].Length), l.Tracks[0].At(0); apart(end, goal) > 1e-6 || math.Abs(turnBetween(end.Heading, goal.Heading)) > 1e-9 {
			t.Fatalf("it ends at %+v, not %+v", end, goal)
		}
	})
}

// Moving is continuous on the map, and Between measures it, however the switches lie.
func TestMovedAndBetween(t *testing.T) {
	l, err := load(ring)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		r := New(l, 9.8)
		r.Diverging = rapid.SliceOfN(rapid.Bool(), 2, 2).Draw(t, "switches")
		p := Place{Track: rapid.IntRange(0, 2).Draw(t, "track"), Reversed: rapid.Bool().Draw(t, "reversed")}
		p.Offset = l.Tracks[p.Track].Length * rapid.SampledFrom([]float64{0, 0.01, 0.5, 0.99, 1}).Draw(t, "share")
		d := rapid.Float64Range(-100, 100).Draw(t, "metres")
		q := r.Moved(p, d)
		from, to := l.Spot(p), l.Spot(q)
		if got := r.Between(p, q); math.Abs(got-d) > 1e-9 || math.Abs(apart(from, to)-math.Abs(d)) > 0.01*math.Abs(d)+1e-6 || math.Cos(from.Heading-to.Heading) < 0.9 {
			t.Fatalf("%+v moved %v is %+v, which is %v away, and at %+v from %+v", p, d, q, got, to, from)
		}
	})
}

func TestBadLayouts(t *testing.T) {
	const a = "TRACK { id = a; to = p; straight = 100 }"
	for text, want := range map[string]string{
		"name = x":                                              "needs from 1",
		"TRACK { id = a }":                                      "at least 10 m",
		"TRACK { id = a; strait = 50 }":                         `did you mean "straight"`,
		"TRACK { id = a; straight = 50 m }":                     "write LENGTH",
		"TRACK { id = a; straight = 50, 200 }":                  "the grade",
		"TRACK { id = a; straight = NaN }":                      "its length",
		"TRACK { id = a; left = 5, 90 }":                        "radius",
		"TRACK { id = a; left = 500 }":                          "write RADIUS",
		"TRACK { id = a b; straight = 50 }":                     "letters, digits",
		a + "TRACK { id = A; from = p }":                        "already a track",
		a + "TRACK { id = b; from = q }":                        "starts nowhere",
		a + "TRACK { id = b; from = p; north = 1 }":             "placed already",
		a + "TRACK { id = b; to = p; east = 3; straight = 99 }": "no gentle curve",
		a + "TRACK { id = b; from = p; straight = 1e6 }":        "km in all",
		a + "TRACK { id = b; from = p; straight = 50 } TRACK { id = c; from = p; straight = 50 } TRACK { id = d; from = p; straight = 50 }": "too many tracks",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "test.cfg") {
			t.Errorf("%s: got %v; want the file and %q", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(ring)
	f.Fuzz(func(t *testing.T, text string) {
		l, err := load(text)
		if err != nil {
			return
		}
		r := New(l, 9.8)
		for i := range l.Tracks {
			s := l.Spot(r.Moved(Place{Track: i}, l.Tracks[i].Length+25))
			if math.IsNaN(s.North + s.East + s.Height + s.Heading) {
				t.Errorf("track %d leads to %+v", i, s)
			}
		}
	})
}
