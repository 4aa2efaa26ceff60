package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// profile is a still, airless Kerbin whose ground has these heights, in m, from west to east over 200 m
// each. Their middle is at latitude 0, longitude 0.
func profile(heights ...float64) string {
	half := float64(len(heights)-1) * 100 / 6e5 / geom.Degree
	m := terrain.Map{South: -0.1, North: 0.1, West: -half, East: half, Columns: len(heights), Rows: 2, Scale: 0.1}
	posts := make([]uint16, 2*len(heights))
	for i := range posts {
		posts[i] = uint16(math.Round(10 * heights[i%len(heights)]))
	}
	m.Pack(posts)
	n := new(cfg.Node)
	_ = cfg.Marshal(n.AddNode("MAP"), &m)
	return fmt.Sprintf(`BODY { name = Kerbin; rotationPeriod = 0; TERRAIN { kind = flat; %s }
		ATMOSPHERE { depth = 1; gasConstant = 287; adiabaticIndex = 1.4; level = 0, 1, 288; level = 1, 0, 288 } }`, n.Append(nil))
}

// incline falls to the east through a height of 200 m, where gravity is inclineGravity.
func incline(slope float64) (world string, sin, cos float64) {
	sin, cos = math.Sincos(math.Atan(slope * 600000 / 600200))
	return profile(200+200*slope, 200, 200-200*slope), sin, cos
}

const inclineGravity = 3.5316e12 / (600200.0 * 600200)

func TestAeroplaneRollsDownhillAndHoldsOnItsBrakes(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		world, sin, cos := incline(0.1)
		r := place(t, rate+";"+world, "latitude = 0; heading = 90; CONTROLS { brakes = true }", "gull")
		r.run(10)
		from := r.v().Pos
		r.run(60)
		near(t, "creep on the brakes, m", r.v().Pos.Sub(from).Len(), 0, 1e-3)
		r.set("control.brakes=false")
		r.run(3)
		speed := r.num("flight.surfaceSpeed")
		r.run(5)
		near(t, "acceleration", (r.num("flight.surfaceSpeed")-speed)/5, inclineGravity*(sin-0.02*cos), 2e-3)
		near(t, "descent", r.num("flight.verticalSpeed")/r.num("flight.surfaceSpeed"), -sin, 2e-3)
		r.set("control.brakes")
		r.until(20, func() bool { return r.num("flight.surfaceSpeed") < 0.01 })
	})
}

func TestFrictionOnASlope(t *testing.T) {
	for _, slope := range []float64{0.75, 0.9} { // either side of the coefficient, 0.8
		world, sin, cos := incline(slope)
		r := place(t, world+"WIND { speed = 1 }", "latitude = 0; pitch = 0", oneBrick, brick) // the wind only keeps it from starting parked
		r.run(4)
		near(t, "speed", r.num("flight.surfaceSpeed"), max(0, 4*inclineGravity*(sin-0.8*cos)), 5e-3)
		r.near("flight.pitch", -math.Asin(sin)/geom.Degree, 2e-3)
	}
}

// Each wheel finds its own ground: across a ditch, the middle is over the lowest place and no wheel is.
func TestWheelsStraddleADitch(t *testing.T) {
	stand := func(world string) rig {
		r := place(t, world, "latitude = 0; heading = 0; CONTROLS { brakes = true }", "gull")
		r.run(10)
		return r
	}
	level, ditch := stand(profile(200, 200, 200)), stand(profile(240, 200, 240))
	var lift, track float64
	for _, w := range ditch.v().Wheels {
		track = max(track, math.Abs(w.Hub.Y-ditch.v().Mass.Center.Y))
	}
	if lift = ditch.num("flight.radarAltitude") - level.num("flight.radarAltitude"); lift < 0.15*track || lift > 0.22*track {
		t.Errorf("it stands %.3f m higher, with its main wheels %.2f m out on banks of 1 in 5", lift, track)
	}
	for _, w := range ditch.v().Wheels {
		if w.Contact.Load == 0 {
			t.Errorf("%s is in the air", w.Part.ID)
		}
	}
}

func TestLevelFlightIntoAHillside(t *testing.T) {
	r := place(t, "", strings.NewReplacer("longitude = -74", "longitude = -77.5", "heading = 90", "heading = 270").Replace(cruising), "gull")
	parts := len(r.v().Parts)
	r.until(400, func() bool { return len(r.v().Parts) < parts })
	r.near("flight.altitude", 1500, 0.01)
	r.near("flight.radarAltitude", 0, 5)
	if log := fmt.Sprint(r.Log(0)); !strings.Contains(log, "hit the ground") {
		t.Errorf("the log has %s", log)
	}
}

// A restored world has none of the old one's memory of the ground.
func TestSnapshotsGoOnOverRoughGround(t *testing.T) {
	const world = `WIND { speed = 4; turbulence = 2 }
		VESSEL { craft = gull; latitude = 0; longitude = -78.3; heading = 40 }
		VESSEL { craft = plover; body = Mun; latitude = 20; longitude = 70 }
		VESSEL { craft = plover; body = Minmus; latitude = -40; longitude = 100; altitude = 2900; velocity = 60, 0, 200 }
		VESSEL { craft = gull; latitude = 0; longitude = -78.6; altitude = 3000; speed = 150; heading = 270; pitch = -50 }`
	straight, broken := launch(t, world), launch(t, world)
	for range 25 {
		straight.run(1.3)
		broken.run(1.3)
		root, _, err := cfg.Parse("", []byte(broken.text()))
		if err == nil {
			broken.World, err = sim.Restore(root, module.Types())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if text := straight.text(); text != broken.text() || !strings.Contains(text, "shelter = ") || !strings.Contains(text, "hit the ground") {
		t.Errorf("the worlds differ, or nothing met the ground: %v", straight.Log(0))
	}
}

func TestGroundStillsVerticalGustsInTheHills(t *testing.T) {
	ground := place(t, "", "", "wren").v().Body.Terrain.Height(body.Up(0, -79*geom.Degree))
	for height, want := range map[float64]float64{10: 0.2, 200: 1} {
		r := place(t, "WIND { turbulence = 3 }", fmt.Sprint("longitude = -79; altitude = ", ground+height), oneBrick, brick)
		r.run(0.06)
		near(t, "share of the gust", 1-r.v().Shelter, want, 0.01)
	}
}

func TestAscentClearsTheHighlands(t *testing.T) {
	for _, start := range []string{"Mun; longitude = 34", "Mun; latitude = 20; longitude = 70", "Minmus; latitude = -40; longitude = 100"} {
		r := place(t, "", "pilot = ascent; body = "+start, "plover")
		parts := len(r.v().Parts)
		r.until(3000, func() bool { return r.num("orbit.periapsis") > 19000 })
		near(t, "parts", float64(len(r.v().Parts)), float64(parts), 0)
	}
}

// BenchmarkRolling is an aeroplane running down a hillside.
func BenchmarkRolling(b *testing.B) {
	benchTicks(b, place(b, "", "latitude = 0; longitude = -77.7; heading = 90; CONTROLS { throttle = 0.2; stage = true }", "gull"), 500)
}
