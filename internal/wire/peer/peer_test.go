package peer

import (
	"encoding/hex"
	"errors"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func unhex(tb testing.TB, text string) []byte {
	tb.Helper()
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

// The bytes were worked out from the format's description, never by Append. They freeze version 5.
var frozen = []struct {
	wire string
	want Message
}{
	{"01 474E5459 05 06", &Hello{ProtocolVersion, SnapshotVersion}},
	{"02 02 ABCD", &Challenge{[]byte{0xAB, 0xCD}}},
	{"03 01 EE", &Proof{[]byte{0xEE}}},
	{"04 01 EE 01 79 000000000000F83F 000000000000D03F", &Welcome{[]byte{0xEE}, "y", 1.5, 0.25}},
	{"05 02 C3A9 00 03 616E79 01 67", &Join{"é", "", "any", "g"}},
	{"06 01 01 74 02 01 68 01 61 00 01 70 00 01", &Seats{1, "t", []Seat{{"h", "a", false}, {"p", "", true}}}},
	{"07 01 61", &Claim{"a"}},
	{"08 02 6E6F", &Notice{"no"}},
	{"09 01 02 AC02 04 01 61 01 62 00 07 01 61 01 62 00 FE 000000BF 01 61 01 62 00 FF 9A9999999999B93F 00 01 63 01 01 78", &Commands{1, 2, 300, []Command{
		{Vessel: "a", Name: "b", Number: 7}, {Vessel: "a", Name: "b", Number: -0.5}, {Vessel: "a", Name: "b", Number: 0.1}, {Name: "c", IsText: true, Text: "x"},
	}}},
	{"0A 01 09 07 8001 03 E807 01 00 01 02 02 0400", &Snapshot{1, 9, 7, 128, 3, time.Millisecond, 1, false, 1, 2, []byte{4, 0}}},
	{"0B 09 E807 02 03 04", &Ack{9, time.Millisecond, 2 * time.Microsecond, 3 * time.Microsecond, 4}},
	{"0C 02 01 61 01 62", &Want{[]string{"a", "b"}}},
	{"0D 05 01 02 01 01 61 01 FF", &Vessels{5, 1, 2, []string{"a"}, []byte{0xFF}}},
	{"0E 01 01 00 05 00 00 02 01 00 00 00 05 00 00 00 00", &Start{Snapshot{Epoch: 1, Seq: 1, Tick: 5, Warp: 2, Paused: true}, Vessels{Tick: 5}}},
}

func TestFrozenBytes(t *testing.T) {
	var c Codec
	for _, tc := range frozen {
		b := unhex(t, tc.wire)
		if got := c.Append(nil, tc.want); string(got) != string(b) {
			t.Errorf("%s: wrote % X; want % X", Describe(tc.want), got, b)
		}
		got, err := c.Decode(b)
		if diff := cmp.Diff(tc.want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", tc.wire, err, diff)
		}
		for n := range len(b) {
			if _, err := c.Decode(b[:n]); err == nil {
				t.Errorf("%s: took the first %d bytes", tc.wire, n)
			}
		}
	}
}

func TestBadMessages(t *testing.T) {
	var c Codec
	for text, want := range map[string]error{
		"":                                    ErrLength,
		"00":                                  ErrType,
		"0F":                                  ErrType,
		"01 45553037 05 06":                   ErrMagic,
		"01 474E5459 09 09 0102":              nil, // a later version may say more
		"07 01 61 00":                         ErrLength,
		"07 01 FF":                            ErrField,
		"07 8908":                             ErrField,
		"0C FFFFFFFFFFFFFFFFFFFF01":           ErrField,
		"0C 8002":                             ErrLength,
		"06 01 00 01 00 00 00":                ErrField,
		"09 01 01 01 01 00 00 00 FE0000C07F":  ErrField,
		"0A 01 01 00 00 00 00 01 00 02 01 00": ErrField,
		"0A 01 01 00 00 00 00 01 00 00 10 00": ErrField,
	} {
		if _, err := c.Decode(unhex(t, text)); !errors.Is(err, want) {
			t.Errorf("%q gives %v; want %v", text, err, want)
		}
	}
}

func TestTheLargestSnapshotFitsADatagram(t *testing.T) {
	m := Snapshot{maxInteger, maxInteger, maxInteger, maxInteger, maxInteger, 1 << 50 * time.Microsecond, 1.1, true, 15, 15, make([]byte, SnapshotRoom)}
	if n := len(new(Codec).Append(nil, &m)); n > MaxDatagram {
		t.Errorf("it takes %d bytes", n)
	}
}

func TestSecretsStayOutOfTraces(t *testing.T) {
	for _, m := range []Message{&Proof{[]byte("hush")}, &Welcome{MAC: []byte("hush")}, &Join{Token: "hush"}, &Seats{Token: "hush"}} {
		if !Secret(new(Codec).Append(nil, m)) || strings.Contains(Describe(m), "hush") {
			t.Errorf("%s shows its secret", Describe(m))
		}
	}
}

func TestAnyRecordAndTextComeBack(t *testing.T) {
	var c Codec
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64), rapid.Map(rapid.IntRange(-2, 300), func(i int) float64 { return float64(i) }))
		want := Record{Slot: rapid.IntRange(0, MaxSlots-1).Draw(t, "slot"), Aspect: Motion, Numbers: rapid.SliceOf(number).Draw(t, "numbers")}
		var got Record
		rest, err := c.NextRecord(c.AppendRecord(nil, &want), &got)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || len(rest) > 0 || diff != "" {
			t.Fatalf("%v\n%s", err, diff)
		}
		text := strings.Repeat(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")), rapid.IntRange(1, 200).Draw(t, "times"))
		m, err := c.Decode(c.Append(nil, &Notice{text}))
		if err != nil || utf8.ValidString(text) && len(text) <= MaxText && m.(*Notice).Text != text {
			t.Fatalf("%q came back as %v, %v", text, m, err)
		}
	})
}

func TestStateCostsNoAllocation(t *testing.T) {
	var c Codec
	b, records := make([]byte, 0, MaxDatagram), make([]byte, 0, MaxDatagram)
	snapshot, ack, r, rubbish := new(Snapshot), new(Ack), &Record{Slot: 3, Aspect: Motion, Numbers: []float64{1, 0.1, -3}}, []byte{kindSnapshot, 0xFF}
	if n := testing.AllocsPerRun(100, func() {
		snapshot.Records = c.AppendRecord(records, r)
		m, _ := c.Decode(c.Append(b, snapshot))
		_, _ = c.NextRecord(m.(*Snapshot).Records, r)
		_, _ = c.Decode(c.Append(b, ack))
		_, _ = c.Decode(rubbish)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecode(f *testing.F) {
	for _, tc := range frozen {
		f.Add(unhex(f, tc.wire))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		var c, again Codec
		_, _ = c.NextRecord(b, new(Record))
		m, err := c.Decode(b)
		if err != nil {
			return
		}
		back, err := again.Decode(again.Append(nil, m))
		if diff := cmp.Diff(m, back, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", Describe(m), err, diff)
		}
	})
}
