package arena

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func unhex(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

// The bytes in these tests were worked out by hand from the format.
func TestPackets(t *testing.T) {
	gone := (&Exception{Code: UniverseLeft}).To(&Packet{HasSession: true, Session: 5})
	for wire, want := range map[string]Packet{
		"80 80":                   {Command: Heartbeat},
		"94 03 B5 01 CD CC 4C 3D": {Command: SetEngine, Sub: 1, Payload: AppendF32(nil, 0.05)},
		"D0 02 B0 00 02 41 62":    {Command: RegisterShip, HasSession: true, Payload: AppendString(nil, "Ab")},
		"C1 FF 05 22":             gone,
		"00":                      {},
		"EF 00 01 45 07 34 12 09 78 56 34 12 1F" + strings.Repeat("00", 257): {SetPrivileges, true, 7, 0x1234, 9, 0x12345678, 31, make([]byte, 257)},
	} {
		b := unhex(wire)
		if got := want.Append(nil); !bytes.Equal(got, b) {
			t.Errorf("wrote % X; want %s", got, wire)
		}
		var got Packet
		if n, ok, err := got.Next(append(unhex("32 55 55 30"), b...)); n != len(b)+4 || !ok || err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: read %+v, %d, %v, %v", wire, got, n, ok, err)
		}
		if n, ok, err := got.Next(b[:len(b)-1]); n != 0 || ok || err != nil {
			t.Errorf("%s, cut short: %d, %v, %v", wire, n, ok, err)
		}
	}
	if _, _, err := new(Packet).Next([]byte{0xB0, 0, 0}); !errors.Is(err, ErrFlags) {
		t.Errorf("two lengths: %v", err)
	}
}

func TestStreamSurvivesAnyCuts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream []byte
		sent := rapid.SliceOfN(rapid.Make[Packet](), 0, 8).Draw(t, "packets")
		for i := range sent {
			p := &sent[i]
			if p.Payload = make([]byte, rapid.SampledFrom([]int{0, 1, 256, 257, MaxPayload}).Draw(t, "size")); !p.HasSession {
				p.Session = 0
			}
			stream = append(p.Append(stream), unhex("31 55")...)
		}
		var got []Packet
		for done, have := 0, 0; done < len(stream); {
			var p Packet
			n, ok, err := p.Next(stream[done:have])
			if done += n; err != nil {
				t.Fatal(err)
			} else if ok {
				got = append(got, p)
			} else {
				have = min(len(stream), have+rapid.SampledFrom([]int{1, 3, 200, 30000}).Draw(t, "read"))
			}
		}
		if !cmp.Equal(got, sent, cmp.Comparer(bytes.Equal)) && len(sent) > 0 {
			t.Fatal("the packets came out otherwise")
		}
	})
}

func TestPayloads(t *testing.T) {
	const one, two = "00 00 80 3F", "00 00 00 40"
	sun := Unit{Kind: Sun, Flags: Solid | Editable, Name: "So", Position: Vec{1, 2}, Radius: 2, Gravity: 1, Power: 2, Team: NoTeam, Resource: Iron}
	ship := Unit{Kind: Ship, Flags: Mobile, Name: "é", Movement: Vec{2, 1}, Radius: 1, Team: 3, Thruster: 2, Scanning: true, ScanDirection: 1}
	zero := strings.Repeat("00", 4)
	for wire, want := range map[string]Unit{
		"25 01 02 53 6F" + one + two + two + one + two + "07":                                           sun,
		"88 00 02 C3 A9" + zero + zero + two + one + one + "03" + zero + zero + zero + two + "01" + one: ship,
	} {
		var got Unit
		if err := got.Unmarshal(want.Kind, unhex(wire)); err != nil || got != want || !bytes.Equal(want.Append(nil), unhex(wire)) {
			t.Errorf("read %+v, %v; wrote % X", got, err, want.Append(nil))
		}
		room, payload := make([]byte, 0, 100), unhex(wire)
		if n := testing.AllocsPerRun(10, func() { _ = got.Unmarshal(want.Kind, payload); got.Append(room) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
	for wire, got := range map[string][]byte{
		"12 56 34 FF FF FF 00 01 00 00 00 00":            Scores{0x123456, 1 << 30, 1, 0}.Append(nil),
		"80 01" + strings.Repeat("61", 128):              AppendString(nil, strings.Repeat("a", 128)),
		"04 00 FF" + one + two + two + one + "01":        (&Region{4, "", NoTeam, 1, 2, 2, 1, true}).Append(nil),
		"01 55 00 01 02 03000000 0400 0500 06 0700 0001": (&Universe{"U", "", 1, 2, 3, 4, 5, 6, 7, 0, MayJoin}).Append(nil),
		"02 6E 6F 01 78":                                 (&Exception{Code: BadArgument, Message: "no", Parameter: "x"}).To(&Packet{}).Payload,
	} {
		if !bytes.Equal(got, unhex(wire)) {
			t.Errorf("wrote % X; want %s", got, wire)
		}
	}
	if state, structure := len(new(State).Append(nil)), len(new(Structure).Append(nil)); state != 57 || structure != 20+2+1+13+42 {
		t.Errorf("a state has %d bytes and a structure %d", state, structure)
	}
	for wire, want := range map[string]error{"05 41": ErrShort, "FF FF FF FF FF 01": ErrShort, "01 FF": ErrText, "00 00 00 C0 7F": ErrNotFinite, "00" + one + "00": ErrLong} {
		r := Read(unhex(wire))
		if r.Text(); r.F32() > 1 || !errors.Is(r.End(), want) {
			t.Errorf("%s: got %v; want %v", wire, r.End(), want)
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]bool{"Sol": true, "a #1": true, "Łódź": true, "a": false, " ab": false, "ab-": false, "a×b": false, "a:b": false, "a<b": false, "a\xffb": false} {
		if ValidName(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
	if ValidAccount("a/b") || !ValidAccount("a.b") {
		t.Error("accounts")
	}
}

// Whatever reads without error must write bytes that read the same.
func FuzzPayloads(f *testing.F) {
	f.Add(unhex("D5 06 88 00 02 08 25 01 02 53 6F 00 00"))
	f.Add((&Packet{Helper: uint8(Buoy), Payload: (&Unit{Kind: Buoy, Name: "ab", Message: "hello"}).Append(nil)}).Append(nil))
	f.Fuzz(func(t *testing.T, b []byte) {
		var p, q Packet
		if _, ok, _ := p.Next(b); !ok {
			return
		}
		if _, ok, _ := q.Next(p.Append(nil)); !ok || !cmp.Equal(p, q) {
			t.Fatalf("%+v became %+v", p, q)
		}
		if e := p.Exception(); e != nil && e.Error() == "" {
			t.Error("an exception says nothing")
		}
		var u, v Unit
		if u.Unmarshal(Kind(p.Helper), p.Payload) == nil && (v.Unmarshal(u.Kind, u.Append(nil)) != nil || u != v) {
			t.Errorf("%+v became %+v", u, v)
		}
		again(t, p.Payload, (*Reader).State, (*State).Append)
		again(t, p.Payload, (*Reader).Structure, (*Structure).Append)
		again(t, p.Payload, (*Reader).Region, (*Region).Append)
		again(t, p.Payload, (*Reader).Standing, (*Standing).Append)
		again(t, p.Payload, (*Reader).Universe, (*Universe).Append)
		again(t, p.Payload, (*Reader).Team, (*Team).Append)
		again(t, p.Payload, (*Reader).Galaxy, (*Galaxy).Append)
	})
}

func again[T comparable](t *testing.T, payload []byte, read func(*Reader) T, write func(*T, []byte) []byte) {
	r := Read(payload)
	if first := read(&r); r.Err() == nil {
		if r = Read(write(&first, nil)); read(&r) != first || r.End() != nil {
			t.Errorf("%+v does not read back", first)
		}
	}
}
