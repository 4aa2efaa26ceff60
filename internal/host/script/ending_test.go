package script

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/flatout"
)

const (
	prelude = `
import krpc, threading, time
conn = krpc.connect()
center = conn.space_center
control = center.active_vessel.control
def dive():
    control.throttle = 1
    control.activate_next_stage()
    time.sleep(3)
    control.pitch = 1
`
	// logger's files are empty unless it unwinds.
	logger = prelude + `
def log(name):
    with open(name, "w") as f:
        try:
            while True:
                time.sleep(1)
                f.write(".")
        except KeyboardInterrupt:
            control.throttle = 1
            time.sleep(1)
            f.write(str(center.ut))
            raise
threading.Thread(target=log, args=["thread"]).start()
log("main")
`
)

func TestStoppedScriptUnwinds(t *testing.T) {
	run, o := newRun(t, "krpc-hop"), python(t, "-c", logger)
	run.Length, o.Dir = 3.5, t.TempDir()
	if _, said := mustFly(t, run, o); said != "" {
		t.Errorf("the script was not quiet:\n%s", said)
	}
	for _, name := range []string{"main", "thread"} {
		if got := string(must(os.ReadFile(filepath.Join(o.Dir, name)))); got != "...3.5" {
			t.Errorf("%s wrote %q", name, got)
		}
	}
	if run.World.Paused || run.Source().Read("control.throttle").Num != 0 {
		t.Error("the ending changed the world")
	}
}

func TestTimeoutShowsWhereTheScriptWas(t *testing.T) {
	for _, idle := range []string{"time.sleep(1)", "pass"} {
		t.Run(idle, func(t *testing.T) {
			if idle == "pass" && runtime.GOOS == "windows" {
				t.Skip("only a signal reaches it")
			}
			t.Parallel()
			const stuck = "%sdef stuck():\n print('ready')\n while True: %s\ntry: stuck()\nfinally: print('tidied')"
			o := python(t, "-c", fmt.Sprintf(stuck, prelude, idle))
			for o.Timeout = time.Second / 2; ; o.Timeout *= 2 { // until Python has had time to start
				got, said, err := fly(t.Context(), newRun(t, "krpc-hop"), o)
				if err == nil && !strings.Contains(said, "ready") && o.Timeout < hangTime {
					continue
				}
				if err != nil || got.Failure == nil || !strings.Contains(said, "in stuck") || !strings.Contains(said, "tidied") || strings.Contains(said, "gantry_") {
					t.Errorf("got %+v, %v\n%s", got, err, said)
				}
				return
			}
		})
	}
}

func TestCrashEndsTheRunUnlessThereIsAQuicksave(t *testing.T) {
	crash := func(length float64, script string) (Result, bool) {
		run := newRun(t, "krpc-hop")
		run.Length = length
		got, _ := mustFly(t, run, python(t, "-c", prelude+script))
		return got, run.Wreck(nil) != ""
	}
	first, wrecked := crash(500, "dive(); time.sleep(1000)")
	if first.Ending != flatout.Destroyed || !wrecked {
		t.Fatalf("with no quicksave: got %+v", first)
	}
	if got, wrecked := crash(-1, "center.quicksave(); dive(); time.sleep(1000)"); got.Ending != flatout.Destroyed || !wrecked || int(got.Flown-first.Flown+0.5) != secondChance {
		t.Errorf("with a quicksave left unused: got %+v, after a crash at %g s", got, first.Flown)
	}
	retry := fmt.Sprintf("center.quicksave(); dive(); time.sleep(%g); center.quickload(); time.sleep(100)", first.Flown)
	if got, wrecked := crash(-1, retry); got.Ending != flatout.Finished || wrecked {
		t.Errorf("with a quickload: got %+v", got)
	}
}

func TestLastCommandTakesEffect(t *testing.T) {
	run := newRun(t, "krpc-orbit")
	mustFly(t, run, python(t, "-c", prelude+"dive(); assert conn.gantry.read('vessel.thrust') > 800e3; control.throttle = 0"))
	if got := run.Source().Read("vessel.thrust").Num; got > 300e3 {
		t.Errorf("the thrust is %g N; want only the boosters'", got)
	}
}
