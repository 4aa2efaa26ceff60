package sandbox_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const examples = "../../examples/plugins/"

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	check(tb, err)
	return string(data)
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	check(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	check(tb, os.WriteFile(path, []byte(text), 0o644))
}

// goPlugin is the example modules with testdata/unruly.go among them.
var goPlugin = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "gantry-plugin")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	from, _ := filepath.Abs("testdata/unruly.go")
	to, _ := filepath.Abs(examples + "modules/unruly.go")
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{to: from}})
	if err := os.WriteFile(dir+"/overlay.json", overlay, 0o644); err != nil {
		return nil, err
	}
	build := exec.Command("go", "build", "-buildmode=c-shared", "-buildvcs=false", "-ldflags=-s", "-overlay", dir+"/overlay.json", "-o", dir+"/p.wasm", examples+"modules")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	return os.ReadFile(dir + "/p.wasm")
})

// install makes a GameData folder with that plug-in as "modules", its parts, and config text in
// which a semicolon ends a line.
func install(tb testing.TB, text string) (dir string) {
	tb.Helper()
	code, err := goPlugin()
	check(tb, err)
	dir = tb.TempDir()
	write(tb, dir+"/modules.wasm", string(code))
	write(tb, dir+"/parts.cfg", read(tb, examples+"modules/parts.cfg"))
	write(tb, dir+"/test.cfg", strings.ReplaceAll(text, ";", "\n"))
	return dir
}

// probe is the scenario "test": vessels high in the air, whose part "box" has the modules.
func probe(modules string, vessels int) string {
	text := `PART { name = box; mass = 0.1; rescaleFactor = 1; node_stack_top = 0, 0.1, 0, 0, 1, 0, 1; node_stack_bottom = 0, -0.1, 0, 0, -1, 0, 1; ` + modules + ` }
		CRAFT { name = probe; PART { id = pod; part = gantry-pod } PART { id = tank; part = gantry-tank-1 } PART { id = box; part = box; stage = 0 } }
		SCENARIO { name = test;`
	for i := range vessels {
		text += fmt.Sprintf("VESSEL { id = v%d; craft = probe; altitude = 20000; latitude = 0; longitude = %[1]d };", i)
	}
	return text + "}"
}

// rig is a world under test.
type rig struct {
	*sim.World
	tb      testing.TB
	catalog *gamedata.Catalog
}

func open(tb testing.TB, dir, scenario string) rig {
	tb.Helper()
	c, err := gamedata.Load(dir)
	check(tb, err)
	w, err := c.Open(scenario)
	check(tb, err)
	return rig{w, tb, c}
}

func aloft(tb testing.TB, modules string) rig {
	tb.Helper()
	return open(tb, install(tb, probe(modules, 1)), "test")
}

// set applies NAME=VALUE settings; a bare name is set to true.
func (r rig) set(settings ...string) {
	r.tb.Helper()
	for _, s := range settings {
		name, value, found := strings.Cut(s, "=")
		if !found {
			value = "true"
		}
		check(r.tb, r.Apply(sim.Command{Name: name, Value: signal.Str(value)}))
	}
}

func (r rig) get(name string) signal.Value {
	r.tb.Helper()
	v, err := r.View().Read(sim.Active, name)
	check(r.tb, err)
	return v
}

func (r rig) want(name, text string) {
	r.tb.Helper()
	if got := r.get(name).String(); got != text {
		r.tb.Errorf("%s is %q; want %q", name, got, text)
	}
}

func (r rig) ticks(n int) {
	for range n {
		_ = r.Step() // it has no commands to refuse
	}
}

func (r rig) log() string {
	var b strings.Builder
	for _, l := range r.Log(0) {
		fmt.Fprintf(&b, "%s: %s\n", l.Part, l.Text)
	}
	return b.String()
}

func (r rig) save() *save.Save {
	r.tb.Helper()
	s, err := save.Take(r.World, save.Scenario{Name: "test"})
	check(r.tb, err)
	return s
}

func (r rig) digest() string { return save.Digest(r.save().World) }

// reopen goes through the text of a save, on a machine that has no plug-in installed.
func (r rig) reopen() rig {
	r.tb.Helper()
	s, err := save.Decode("test", r.save().Encode())
	check(r.tb, err)
	w, err := s.Restore()
	check(r.tb, err)
	return rig{w, r.tb, nil}
}

func wantError(tb testing.TB, err error, pieces ...string) {
	tb.Helper()
	for _, piece := range pieces {
		if err == nil || !strings.Contains(err.Error(), piece) {
			tb.Errorf("got the error %v; want one with %q", err, piece)
		}
	}
}
