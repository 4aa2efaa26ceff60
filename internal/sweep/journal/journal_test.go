package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/sweeptest"
)

// sample is a journal of version 1, which must never be written again.
func sample(tb testing.TB) (text []byte, h Header) {
	text, err := os.ReadFile("testdata/v1.sweep")
	sweeptest.Must(tb, err)
	sweeptest.Must(tb, json.NewDecoder(bytes.NewReader(text)).Decode(&h))
	return text, h
}

// reopen opens a journal that has some text, adds rows, and returns those that it had and its text afterwards.
func reopen(t *testing.T, text []byte, h Header, fresh bool, more ...sweep.Row) (rows []sweep.Row, after []byte, err error) {
	path := filepath.Join(t.TempDir(), "j")
	sweeptest.Must(t, os.WriteFile(path, text, 0o666))
	j, err := Open(path, h, fresh, func(r sweep.Row) { rows = append(rows, r) })
	if err == nil {
		for _, r := range more {
			sweeptest.Must(t, j.Add(r))
		}
		sweeptest.Must(t, j.file.Close())
	}
	after, unread := os.ReadFile(path)
	sweeptest.Must(t, unread)
	return rows, after, err
}

func TestVersion1IsStillReadAndWritten(t *testing.T) {
	text, h := sample(t)
	h.Plan = sweep.Plan{
		Seed: 1, Vary: []string{"wind.speed=5,-1,15"}, Length: 10, Expect: []string{"wind.speed < 10"}, Signals: []string{"flight.altitude", "vessel.situation"},
	}
	rows, _, err := reopen(t, text, h, false)
	if err != nil || len(rows) != 3 || rows[0].Cells[2] != "flying" || rows[0].End.Body != "Kerbin" || rows[1].Result != sweep.Error || !strings.Contains(rows[2].Note, "= 15") {
		t.Fatalf("%v: %+v", err, rows)
	}
	if _, written, _ := reopen(t, nil, h, false, rows...); !bytes.Equal(written, text) {
		t.Errorf("it is now written as\n%s", written)
	}
	saved := append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	if again, _, err := reopen(t, saved, h, false); err != nil || !cmp.Equal(again, rows) {
		t.Errorf("as an editor would save it: %v, %+v", err, again)
	}
}

func TestACutOrDamagedJournalLosesOnlyThatRow(t *testing.T) {
	text, h := sample(t)
	all, _, _ := reopen(t, text, h, false)
	next := sweep.Row{Run: 4, Result: sweep.Error}
	for size := len(magic); size <= len(text); size += 7 {
		whole := max(0, bytes.Count(text[:min(size+1, len(text))], []byte("\n"))-1)
		_, after, err := reopen(t, text[:size], h, false, next)
		if rows, _, _ := reopen(t, after, h, false); err != nil || !cmp.Equal(rows, append(all[:whole:whole], next)) {
			t.Fatalf("cut to %d bytes: %v, %+v", size, err, rows)
		}
	}
	if rows, _, err := reopen(t, bytes.Replace(text, []byte(`["10"`), []byte(`["11"`), 1), h, false); err != nil || !cmp.Equal(rows, all[1:]) {
		t.Errorf("with a digit changed: %v, %+v", err, rows)
	}
}

func TestOtherFilesAndOtherSweepsAreLeftAlone(t *testing.T) {
	text, h := sample(t)
	for _, c := range []struct {
		old, changed, want string
		replaceable        bool
	}{
		{`"seed":1`, `"seed":2`, `its "seed" was 2`, true},
		{`"build":"`, `"build":"older `, "flown by older", true},
		{`"inputs":"`, `"inputs":"0`, "has changed", true},
		{`Sweep":1,"build":`, `Sweep":2,"build":1,"b":`, "newer Gantry", true},
		{`"plan":`, `"plan"`, "damaged", true},
		{string(text), "run,time\n", "not a sweep's journal", false},
		{string(text), "\nmy notes\n", "left alone", false},
	} {
		other := bytes.Replace(text, []byte(c.old), []byte(c.changed), 1)
		if rows, after, err := reopen(t, other, h, false); err == nil || !strings.Contains(err.Error(), c.want) || rows != nil || !bytes.Equal(after, other) {
			t.Errorf("%s: %v, with %d rows", c.changed, err, len(rows))
		}
		if rows, after, err := reopen(t, other, h, true); rows != nil || (err == nil) != c.replaceable || bytes.Equal(after, other) == c.replaceable {
			t.Errorf("%s, begun afresh: %v, leaving %q", c.changed, err, after)
		}
	}
}

func TestOneSweepAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "j")
	first, err := Open(path, Header{Version: Version}, false, nil)
	sweeptest.Must(t, err)
	defer first.Close()
	if _, err := Open(path, Header{Version: Version}, true, nil); !errors.Is(err, ErrBusy) {
		t.Error(err)
	}
}

func FuzzOpen(f *testing.F) {
	text, h := sample(f)
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		next := sweep.Row{Run: 77, Result: sweep.Error}
		had, after, err := reopen(t, text, h, false, next)
		if err != nil && !bytes.Equal(after, text) {
			t.Fatalf("it was refused (%v) and changed", err)
		}
		if has, _, again := reopen(t, after, h, false); err == nil && (again != nil || !cmp.Equal(has, append(slices.Clip(had), next))) {
			t.Fatalf("it had %+v, and with one more has %+v: %v", had, has, again)
		}
	})
}
