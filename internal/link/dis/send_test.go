package dis

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/capture"
	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

const frame = 20 * time.Millisecond

// show shows a scene, lets a frame's time go by, and returns what was sent.
func show(l *Link, p *fakePort, s ig.Scene) [][]byte {
	l.Show(&s)
	time.Sleep(frame)
	return p.take()
}

// orbiting is at 2.3 km/s on a circle, and tumbles unevenly.
func orbiting(t float64) ig.Model {
	const r, w = 7e5, 0.0033
	sin, cos := math.Sincos(w * t)
	m := plane()
	m.Motion = ig.Motion{
		Pos: geom.V(r*cos, r*sin, 20*math.Sin(t/2)), Vel: geom.V(-r*w*sin, r*w*cos, 10*math.Cos(t/2)), Acc: geom.V(-r*w*w*cos, -r*w*w*sin, -5*math.Sin(t/2)),
		Rot: geom.AxisAngle(geom.V(0, 1, 0), 2*math.Sin(t/5)), Spin: geom.V(0, 0.4*math.Cos(t/5), 0),
	}
	return m
}

// Frames come up to 15 ms late, which at this speed is 35 m.
func TestTheExerciseIsNeverWrongByMoreThanTheThresholds(t *testing.T) {
	for _, warp := range []float64{1, 4} {
		counts := map[wire.Model]int{}
		for model := wire.Static; model <= wire.FVB; model++ {
			synctest.Test(t, func(t *testing.T) {
				l, p := fakeLink(t, fmt.Sprint("dis.reckoning=", int(model)))
				start(t, l)
				var last wire.EntityState
				for i := range 1000 {
					elapsed, late := time.Duration(i)*frame, time.Duration(i*7%16)*time.Millisecond
					truth := orbiting(warp * elapsed.Seconds())
					time.Sleep(late)
					l.Show(&ig.Scene{Time: warp * elapsed.Seconds(), Rate: warp, Models: []ig.Model{truth}})
					time.Sleep(frame - late)
					for _, last = range states(t, p.take()) {
						counts[model]++
					}
					track := entity.TrackOf(&last)
					got := track.At((elapsed - last.Time.PastHour()).Seconds())
					miss, angle := got.Pos.Sub(truth.Pos).Len(), got.Rot.Inverse().Mul(truth.Rot).RotationVector().Len()
					if miss > 1+0.008 || angle > 3.001*geom.Degree { // a stamp rounds by 0.84 µs, which is 8 mm here
						t.Fatalf("%v at warp %v: off by %v m and %v rad after %v", model, warp, miss, angle, elapsed)
					}
				}
			})
		}
		if counts[wire.Static] != 1000 || float64(counts[wire.RVW]) > 20*warp || counts[wire.RVW] >= counts[wire.FPW] {
			t.Errorf("at warp %v, PDUs in 20 s: %v", warp, counts)
		}
	}
}

func TestWhatPromptsAPDU(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, p := fakeLink(t)
		stop := start(t, l)
		stranger := plane()
		stranger.ID |= ig.RemoteIDs
		s := ig.Scene{Rate: 1, Models: []ig.Model{plane(), stranger}, Effects: []ig.Effect{{Remote: true}, {Index: ig.Flash}}}
		m := &s.Models[0]
		m.Joints = []ig.Joint{{Class: ig.LandingGear, Position: 0.8}, {Class: ig.Rudder}}
		step := func(why string, want int) []wire.EntityState {
			t.Helper()
			s.Time += s.Rate * frame.Seconds()
			got := states(t, show(l, p, s))
			if len(got) != want {
				t.Fatalf("%s: %d PDUs, want %d", why, len(got), want)
			}
			return got
		}
		step("it is new", 1)
		for range 249 {
			step("it is parked", 0)
		}
		time.Sleep(time.Millisecond)
		s.Time += 0.001
		step("the heartbeat", 1)
		m.Appearance = ig.NavLights
		step("the lights", 1)
		m.Joints[0].Position, m.Joints[1].Azimuth = 0.85, 0.04
		step("small movements", 0)
		m.Joints[0].Position = 0.95
		step("the gear moves", 1)
		m.Joints[0].Position = 1
		if r := step("the gear locks", 1)[0].Records; r[0].Change != 2 || r[0].Value() != 1 || r[1].Change != 1 || r[1].Parameter != 1035 {
			t.Errorf("records %v", r)
		}
		m.Vel, s.Rate = geom.V(10, 0, 0), 0
		if e := step("a pause", 1)[0]; e.Appearance != ig.NavLights|ig.Frozen || e.Velocity != (wire.Vector{}) {
			t.Errorf("paused: %v", &e)
		}
		step("still paused", 0)
		s.Rate = 10
		before := step("a warp", 1)[0]
		if before.Appearance != ig.NavLights || before.Velocity[0] != 100 {
			t.Errorf("warped: %v", &before)
		}
		s.Time, m.Pos = 0, geom.V(7e5, 0, 0)
		if e := step("a quickload", 1)[0]; e.Time.Sub(before.Time) <= 0 {
			t.Errorf("the clock went back by %v", before.Time.Sub(e.Time))
		}
		m.ID = wire.MaxNumber + 1 // which would take the same number
		if e := step("one comes and one goes", 2); e[0].ID.Number != 2 || e[1].ID.Number != 1 || e[1].Appearance&ig.Deactivated == 0 {
			t.Errorf("got %v and %v", &e[0], &e[1])
		}
		stop()
		if e := step("Gantry stops", 1)[0]; e.ID.Number != 2 || e.Appearance&ig.Deactivated == 0 {
			t.Errorf("got %v", &e)
		}
	})
}

func TestAFailedSendIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, p := fakeLink(t)
		p.refusal = errors.New("network is unreachable")
		start(t, l)
		show(l, p, ig.Scene{Models: []ig.Model{plane()}})
		if s := l.Status(); s.Errors[sendFailed] != 1 || s.PacketsOut != 0 || s.Latest[sendFailed] != p.refusal.Error() {
			t.Errorf("%+v", s)
		}
	})
}

func TestTsharkReadsEveryKindThatIsSent(t *testing.T) {
	var sent [][]byte
	var wants []string
	for version := 5; version <= 7; version++ {
		synctest.Test(t, func(t *testing.T) {
			l, p := fakeLink(t, fmt.Sprint("dis.version=", version), "dis.exercise=9", "dis.force=2", "dis.type=1:2:225:4:5:6:7 trainer", "dis.type=9:9:9:9:9:9:9")
			var forwarded tap
			l.Forward(forwarded.put, []udp.Address{udp.Local(wire.Port)})
			stop := start(t, l)
			m := plane()
			m.Motion = ig.Motion{Pos: geom.V(600000.125, -2, 3), Rot: geom.Euler(0.5, -0.25, 2), Vel: geom.V(4, 5, 6), Acc: geom.V(7, 8, 9), Spin: geom.V(0.125, 0.25, 0.5)}
			m.Appearance, m.Joints = ig.PowerOn|ig.GearDown, []ig.Joint{{Class: ig.LandingGear, Position: 1}, {Class: ig.LeftAileron, Elevation: -0.25}}
			time.Sleep(225 * time.Second) // a sixteenth of an hour, which a stamp holds exactly
			l.Show(&ig.Scene{Rate: 1, Models: []ig.Model{m}, Effects: []ig.Effect{{At: geom.V(11, 12, 13.5)}}})
			stop()
			sent = append(append(sent, p.take()...), forwarded.take()[0])
		})
		header := fmt.Sprintf("proto_ver=%d exer_id=9 ", version)
		state := header + "pdu_type=1 proto_fam=1 timestamp=225.000000000 pdu_length=176 entity_id_site=4 entity_id_application=5 entity_id_entity=1 force_id=2 " +
			"entityKind=1,1 entityDomain=2,2 country=225,225 category.air=4,4 subcategory=5,5 specific=6,6 extra=7,7 entity_marking=Trainer " +
			"entity_marking_character_set=4,1 num_articulation_params=2 vp.artic_param_type=3073,1133 vp.parameter_value=1,-0.25 " +
			xyz("entity_location", 600000.125, -2, 3) + xyz("entity_linear_velocity", 4, 5, 6) + xyz("entity_linear_acceleration", 7, 8, 9) +
			xyz("entity_angular_velocity", 0.125, 0.25, 0.5) + "entity_orientation.psi=0.5 entity_orientation.theta=-0.25 entity_orientation.phi=2 "
		detonation := header + "pdu_type=3 proto_fam=2 pdu_length=104 entity_id_entity=0,0,0 site=4 application=5 event_number=1 detonation.result=5 " +
			xyz("detonation.location", 11, 12, 13.5) + map[bool]string{true: "pdustatus.dti=0x02", false: "quality=1"}[version == 7]
		wants = append(wants, state+"appearance=0x02400000", detonation, state+"appearance=0x02c00000", header+"pdu_type=255 pdu_length=24")
	}
	var fields []string
	for pair := range strings.FieldsSeq(strings.Join(wants, " ")) {
		if name, _, _ := strings.Cut("dis."+pair, "="); !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	if len(sent) != len(wants) {
		t.Fatalf("%d datagrams, want %d", len(sent), len(wants))
	}
	for i, row := range capture.Tshark(t, "dis", sent, fields...) {
		if size := int(binary.BigEndian.Uint16(sent[i][8:])); size != len(sent[i]) { // tshark does not look
			t.Errorf("datagram %d has %d bytes, and says %d", i, len(sent[i]), size)
		}
		for pair := range strings.FieldsSeq(wants[i]) {
			if name, want, _ := strings.Cut("dis."+pair, "="); row[name] != want {
				t.Errorf("datagram %d: %s is %q, want %q", i, name, row[name], want)
			}
		}
	}
}

func xyz(name string, x, y, z float64) string {
	return fmt.Sprintf("%[1]s.x=%[2]v %[1]s.y=%[3]v %[1]s.z=%[4]v ", name, x, y, z)
}
