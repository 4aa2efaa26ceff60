package entity

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/capture"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

func readOutside(t *testing.T, elem ...string) []byte {
	b, err := os.ReadFile(outside.Path(t, append([]string{"dis"}, elem...)...))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// fieldsOf prints a PDU to the digits that tshark does, and checks that it is written back unchanged.
func fieldsOf(t *testing.T, b []byte) string {
	t.Helper()
	p, err := dis.Decode(b)
	if err != nil {
		t.Fatal(err)
	}
	if again := p.Append(nil); !bytes.Equal(again, b) {
		t.Errorf("%v:\nrewritten %x\ncaptured  %x", p, again, b)
	}
	h, _ := dis.Peek(b)
	text := fmt.Sprintf("v%d; exercise %d; %d bytes; %.5f s; status %#x; absolute %v; ", h.Version, h.Exercise, len(b), h.Time.PastHour().Seconds(), h.Status, h.Time.Absolute())
	var records []dis.Record
	switch p := p.(type) {
	case *dis.EntityState:
		text += fmt.Sprintf("id %v; force %d; type %v; at %.15g; angles %.6g; velocity %.6g; acceleration %.6g; appearance %#x; model %d; marking %v; %s; ",
			p.ID, p.Force, p.Type, p.Position, p.Angles, p.Velocity, p.Acceleration, p.Appearance, p.Model, p.Marking, onEarth(p))
		records = p.Records
	case *dis.Fire:
		text += fmt.Sprintf("ids %v; mission %d; at %.15g; descriptor %v; type %v; velocity %.6g; range %.6g; ", p.Parties, p.Mission, p.Position, p.Descriptor, p.Descriptor.Type, p.Velocity, p.Range)
	case *dis.Detonation:
		text += fmt.Sprintf("ids %v; at %.15g; descriptor %v; velocity %.6g; offset %.6g; result %d; ", p.Parties, p.Position, p.Descriptor, p.Velocity, p.Offset, p.Result)
		records = p.Records
	}
	var kinds []uint8
	for _, r := range records {
		switch kinds = append(kinds, r.Kind); r.Kind {
		case dis.Articulated:
			text += fmt.Sprintf("%d = %.6g; %d on %d; %d changed %d; ", r.Parameter, r.Value(), r.Parameter, r.Parent, r.Parameter, r.Change)
		case dis.Attached:
			text += fmt.Sprintf("station %d has %v; ", r.Parameter, r.Type())
		}
	}
	return text + fmt.Sprintf("kinds %v", kinds)
}

func onEarth(e *dis.EntityState) string {
	earth, track := body.Body{Radius: 6378137, Flattening: 1 / 298.257223563}, TrackOf(e)
	m := track.At(0)
	height, up := earth.Locate(m.Pos)
	heading, pitch, roll := body.Horizon(up).Inverse().Mul(m.Rot).Euler()
	round := func(angle float64) float64 { return math.Mod(math.Round(angle/geom.Degree*100)/100, 360) + 0 }
	return fmt.Sprintf("place %.6f %.6f %.2f; attitude %.2f %.2f %.2f",
		math.Asin(up.Z)/geom.Degree, math.Atan2(up.Y, up.X)/geom.Degree, height, round(heading), round(pitch), round(roll))
}

func wantFields(t *testing.T, pdu []byte, want string) {
	t.Helper()
	got := strings.Split(fieldsOf(t, pdu), "; ")
	for field := range strings.SplitSeq(want, "; ") {
		if !slices.Contains(got, field) {
			t.Errorf("no %q in %q", field, got)
		}
	}
}

func TestCapturedPDUs(t *testing.T) {
	const leopard = "v7; exercise 1; id 1:200:1; force 1; type 1:2:57:1:1:1:0; marking Leopard2; "
	const shot = "v7; exercise 1; 96 bytes; ids {1:2:1 200:400:1 1:2:2 1:226:1}; mission 55; at [3434174.675 700499.234 5310970.613]; velocity [4 5 6]; range 55.5; "
	for file, want := range map[string]string{
		"EntityStatePdu-26.raw": "v6; exercise 7; 144 bytes; 1.67925 s; id 42:4:26; force 1; type 1:1:39:7:2:1:0; " +
			"at [4374082.80485589 1667679.95730107 4318284.36890269]; angles [1.93505 -0 -2.31924]; appearance 0x200000; model 2; marking 26; " +
			"place 42.882481 20.870044 499.38; attitude 90.00 0.00 0.00",
		"EntityStatePdu-vrf-articulated-parameters.raw": "v6; exercise 1; 272 bytes; 504.00105 s; id 1:3001:4; force 1; type 1:1:78:1:2:0:0; " +
			"at [3529294.87579819 555520.439215541 5265906.38388811]; angles [-1.41481 0.000201486 2.54765]; appearance 0x400000; model 4; " +
			"marking Leo2A4 1; 4107 = -0.785398; 4107 changed 98; 4108 = -0.262326; 4108 changed 66; 4139 = 0; 4140 = 0; 4429 = 0; 4430 on 1; " +
			"4461 on 2; 4462 = 0; kinds [0 0 0 0 0 0 0 0]; place 56.022952 8.945117 42.89; attitude 270.00 -0.01 -0.05",
		"EntityStatePdu-articulated_parts.raw": leopard + "176 bytes; 2025.96900 s; status 0xb; at [3521841.22294917 523619.366070285 5274056.14015442]; " +
			"angles [1.72458 0.00916304 -2.54929]; appearance 0x1193a1; model 2; 4107 = -1.78262; 4429 = 1.28147; 4429 on 1; " +
			"place 56.154674 8.456658 3.36; attitude 90.00 -0.63 0.09",
		"EntityStatePdu-attached_parts.raw": leopard + "160 bytes; 1620.54400 s; station 898 has 2:2:225:2:2:3:0",
		"FirePdu_MunitionDescriptor.raw":    shot + "539.25400 s; status 0x0; descriptor {0 2:2:57:1:2:2:2 4000 7000 55 54 0 0}",
		"FirePdu_ExpendableDescriptor.raw":  shot + "544.25800 s; status 0x10; descriptor {1 8:2:57:5:6:8:8 0 0 0 0 0 0}",
		"DetonationPdu_Descriptors_VariableParameters.raw": "v7; 200 bytes; 3587.45200 s; status 0x20; ids {1:2:1 1:2:21 1:2:2 1:224:1}; velocity [4 5 6]; " +
			"at [3434174.675 700499.234 5310970.613]; descriptor {2 2:2:57:9:10:11:12 0 0 0 0 602 55}; offset [2 3 1]; result 1; kinds [0 0 1 2 3 4]",
	} {
		t.Run(file, func(t *testing.T) { wantFields(t, readOutside(t, "open-dis-java", file), want+"; absolute false") })
	}
}

func TestCapturedStrangersAreSteppedOver(t *testing.T) {
	r := newRig(t, Options{})
	r.Feed(slices.Concat(
		readOutside(t, "open-dis-java", "SignalPdu.raw"), readOutside(t, "open-dis-java", "OrgStateV2Pdu-Type137-JCATS.bin"),
		readOutside(t, "open-dis-java", "EntityStatePdu-26.raw"),
	), sender, r.now)
	if m := r.model(); m.Name != "26" {
		t.Errorf("got %+v", m)
	}
	r.wantFaults(faults{otherKind: 2})
}

func TestCapturedBundles(t *testing.T) {
	r, all := newRig(t, Options{}), capture.Read(t, outside.Path(t, "dis", "wireshark-wiki", "DIS_EntityState_2.pcapng"))
	for _, d := range all {
		r.Feed(d.Payload, sender, r.now)
	}
	wantFields(t, all[0].Payload[:144], "v5; id 1:3001:1; type 3:1:225:3:0:1:0; at [3974445.65712107 220612.57183252 4966838.38051275]; model 1; 2761.88129 s")
	list := r.List(r.now)
	for i, e := range list {
		if int(e.Entity.Number) != i+1 || e.Name != fmt.Sprint("Ent-", i+1) {
			t.Errorf("entity %d is %v, %q", i+1, e.Entity, e.Name)
		}
	}
	if r.wantFaults(nil); len(list) != 20 {
		t.Errorf("%d entities", len(list))
	}
}

// readLog reads lines of seconds and of bytes in hex, by turns.
func readLog(t *testing.T) (pdus [][]byte) {
	for i, line := range strings.Split(strings.TrimSpace(string(readOutside(t, "kdis", "log1.log"))), "\n") {
		if i%2 == 0 {
			continue
		}
		var pdu []byte
		for word := range strings.FieldsSeq(line) {
			b, err := strconv.ParseUint(word, 16, 8)
			if err != nil {
				t.Fatal(err)
			}
			pdu = append(pdu, byte(b))
		}
		pdus = append(pdus, pdu)
	}
	return pdus
}

func TestCapturedExercise(t *testing.T) {
	const ids = "ids {1:3001:18 1:3001:15 1:3001:21 1:3001:3}; "
	pdus := readLog(t)
	wantFields(t, pdus[8], "v5; 272 bytes; 552.41314 s; id 1:3001:15; type 1:1:225:1:1:3:0; at [-2813045.04461588 -4332777.25836397 3728402.05490372]; "+
		"velocity [0.00466858 0.00719075 0.0117992]; acceleration [0.292693 0.450818 0.739744]; angles [0.99495 -0.942439 -3.14159]; "+
		"4107 = 6.2784; 4108 = -0.3; place 36.002232 -122.993550 17.00; attitude 0.00 0.00 0.00; marking M1A2 1")
	wantFields(t, pdus[27], ids+"556.44430 s; type 2:2:222:1:8:0:0; at [-2812707.78535764 -4332528.08397379 3730121.25775964]; "+
		"velocity [26.9023 -29.6875 -47.7587]; range 1823.32")
	wantFields(t, pdus[73], ids+"560.53306 s; at [-2813024.16436799 -4332771.88829217 3728425.38482828]; velocity [-191.11 16.4867 -407.069]; "+
		"offset [3.99436 0.0638198 -0.871604]; result 1")

	r, start := newRig(t, Options{}), time.Unix(1e9, 0)
	var effects []int
	for i, pdu := range pdus {
		if h, kind := dis.Peek(pdu); kind <= dis.KindDetonation {
			r.now = start.Add(h.Time.PastHour())
		}
		r.Feed(pdu, sender, r.now)
		s := r.scene()
		for _, e := range s.Effects {
			effects = append(effects, e.Index)
		}
		if flying := slices.ContainsFunc(s.Models, func(m ig.Model) bool { return m.Name == "Spiral 1" }); i == 72 && !flying || i >= 76 && flying {
			t.Errorf("after PDU %d, the missile flying is %v", i+1, flying)
		}
	}
	if r.wantFaults(faults{otherKind: 26}); len(pdus) != 88 || !slices.Equal(effects, []int{ig.Flash, ig.Explosion}) {
		t.Errorf("%d PDUs, and effects %v", len(pdus), effects)
	}
}

func TestReckoningTheCapturedExercise(t *testing.T) {
	last := map[dis.ID]dis.EntityState{}
	var misses []float64
	for _, pdu := range readLog(t) {
		var e dis.EntityState
		if e.Unmarshal(pdu) != nil {
			continue
		}
		if old, ok := last[e.ID]; ok && vec(old.Velocity).Len() > 0 {
			track := TrackOf(&old)
			misses = append(misses, track.Position(e.Time.Sub(old.Time).Seconds()).Sub(PointVec(e.Position)).Len())
		}
		last[e.ID] = e
	}
	slices.Sort(misses)
	n := len(misses)
	got := fmt.Sprintf("%d pairs, the middle two %.4f m, most %.1f m", n, misses[(n-1)/2:n/2+1], misses[n-1])
	if want := "54 pairs, the middle two [0.2427 0.2476] m, most 9.6 m"; got != want {
		t.Errorf("%s; want %s", got, want)
	}
}
