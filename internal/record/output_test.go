package record

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/gamedata"
)

// disk is a file that can stall and fill up.
type disk struct {
	mu   sync.Mutex
	data []byte
	gate chan struct{} // if set, writes wait until it is closed
	full bool
}

func (d *disk) with(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

func (d *disk) Write(b []byte) (n int, err error) {
	var gate chan struct{}
	if d.with(func() { gate = d.gate }); gate != nil {
		<-gate
	}
	d.with(func() {
		if d.full {
			b, err = b[:len(b)/2], errors.New("no space left")
		}
		d.data = append(d.data, b...)
	})
	return len(b), err
}

func (*disk) Close() error { return nil }

func (d *disk) open(t *testing.T) *Recording {
	t.Helper()
	var file []byte
	d.with(func() { file = bytes.Clone(d.data) })
	r, err := open(t.Context(), file)
	check(t, errors.Join(err, r.Inexact))
	return r
}

// live tests a live recording on a fake clock. second flies one in real time.
func live(t *testing.T, test func(t *testing.T, d *disk, r *Recorder, second func(), failures chan error)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d, failures := new(disk), make(chan error, 2)
		r := recordTo(d, world("probe"), Options{Every: DefaultEvery, Failed: func(err error) { failures <- err }})
		test(t, d, r, func() {
			for range 50 {
				r.run(1)
				time.Sleep(20 * time.Millisecond)
				synctest.Wait()
			}
		}, failures)
	})
}

func TestLiveFileIsNeverFarBehind(t *testing.T) {
	for _, warp := range []string{"1", "100"} { // at 100 this world is far slower than its warp
		live(t, func(t *testing.T, d *disk, r *Recorder, second func(), _ chan error) {
			check(t, r.world.Apply(set("sim.warp", warp)))
			for range 3 {
				second()
				if got := d.open(t); !got.CutShort || got.Length < r.world.Time()-0.5 {
					t.Errorf("at warp %s the file has %g of %g s", warp, got.Length, r.world.Time())
				}
			}
			check(t, r.Close())
		})
	}
}

// On the fake clock, a tick that waited for the disk would be a deadlock.
func TestStalledDiskDelaysNoTick(t *testing.T) {
	live(t, func(t *testing.T, d *disk, r *Recorder, second func(), _ chan error) {
		d.with(func() { d.gate = make(chan struct{}) })
		second()
		second()
		close(d.gate)
		check(t, r.Close())
		if got := d.open(t); got.CutShort || got.Length != 2 {
			t.Errorf("the file has %g s", got.Length)
		}
	})
}

func TestBacklogIsBounded(t *testing.T) {
	live(t, func(t *testing.T, d *disk, r *Recorder, second func(), failures chan error) {
		d.with(func() { d.gate = make(chan struct{}) })
		second()
		r.put(topicLog, r.world.Tick, maxBacklog, func() any { return struct{}{} })
		second()
		close(d.gate)
		if err := <-failures; !strings.Contains(err.Error(), "fallen 256 MiB behind") || !errors.Is(r.Close(), err) || !d.open(t).CutShort {
			t.Error(err)
		}
	})
}

func TestFullDiskIsReportedOnce(t *testing.T) {
	live(t, func(t *testing.T, d *disk, r *Recorder, second func(), failures chan error) {
		second()
		d.with(func() { d.full = true })
		second()
		err := <-failures
		if err.Error() != "cannot write the recording r.mcap: no space left" || !errors.Is(r.Close(), err) || len(failures) > 0 {
			t.Error(err)
		}
		if got := d.open(t); !got.CutShort || got.Length < 1-DefaultEvery {
			t.Errorf("the file has %g s", got.Length)
		}
	})
}

func TestLargeLiveWorldTakesNoSnapshotsInFlight(t *testing.T) {
	catalog := must(gamedata.Load())
	scenario := must(catalog.Scenario("probe"))
	scenario.Vessels[0].ID = ""
	scenario.Vessels = slices.Repeat(scenario.Vessels, smallWorld)
	var file memory
	r := recordTo(&file, must(catalog.World(scenario)), Options{Failed: func(err error) { t.Error(err) }})
	r.run(50)
	check(t, errors.Join(r.Close(), must(open(t.Context(), file.Bytes())).Inexact))
	if motion, state := bytes.Count(file.Bytes(), []byte(`"motion":"`)), bytes.Count(file.Bytes(), []byte(`"state":"`)); motion != 51 || state != 1 {
		t.Errorf("%d checks of the motion and %d of the state", motion, state)
	}
}

func TestOnlyASoundRecordingIsReplaced(t *testing.T) {
	good := coast(t)
	flipped := bytes.Clone(good)
	flipped[len(good)-100] ^= 1
	for _, tc := range []struct {
		old  []byte
		want string
	}{
		{nil, ""}, {good, ""}, {good[:len(good)-1], ""},
		{[]byte("my notes"), "not a Gantry recording"}, {flipped, "damaged"}, {rewrite(good, metadataName, "version", "2"), "version 2"},
	} {
		path := filepath.Join(t.TempDir(), "r.mcap")
		check(t, os.WriteFile(path, tc.old, 0o666))
		r, err := Create(path, world("probe"), Options{})
		if err == nil {
			check(t, r.Close())
		}
		kept := bytes.Equal(must(os.ReadFile(path)), tc.old)
		if refuse := tc.want != ""; kept != refuse || (err != nil) != refuse || refuse && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("kept %v, with %v; want %q", kept, err, tc.want)
		}
	}
}

func TestAFileHasOneWriter(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "r.mcap"), coast(t)
	first := must(createFile(path))
	for _, part := range [][]byte{data[:len(data)-1], data[len(data)-1:]} { // the file is empty, then has no end
		if _, err := createFile(path); err == nil || !strings.Contains(err.Error(), "another run is recording") {
			t.Errorf("a second writer got %v", err)
		}
		must(first.Write(part))
		check(t, checkOld(path)) // a reader is not kept out
	}
	check(t, first.Close())
	if !bytes.Equal(must(os.ReadFile(path)), data) {
		t.Error("the first writer's bytes have changed")
	}
	check(t, must(createFile(path)).Close())
	if left := must(os.ReadFile(path)); len(left) > 0 {
		t.Errorf("%d bytes of the old recording are left", len(left))
	}
}
