package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// The start is built as its message says, with no network and away from this checkout.
func TestANewPluginBuildsAndFlies(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my-jet")
	if _, said := run(t, 0, "plugin", "new", dir); !strings.Contains(said, "go run build.go") {
		t.Errorf("it said %q", said)
	}
	for name, want := range map[string]string{dir: "is not empty", dir + " 2": "cannot name a plug-in"} {
		if _, said := run(t, exitUsage, "plugin", "new", name); !strings.Contains(said, want) {
			t.Errorf("%s: it said %q", name, said)
		}
	}
	build := exec.Command("go", "run", "build.go")
	build.Dir, build.Env = dir, append(os.Environ(), "GOPROXY=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	save := filepath.Join(t.TempDir(), "flight.cfg")
	_, said := run(t, 0, "fly", filepath.Join(dir, "my-jet.craft"), "--gamedata", dir, "--pilot", "ascent", "--for", "30", "--save", save,
		"--expect", "flight.altitude > 3000 && part.motor.ModuleMyJet.burnTime > 29")
	if !strings.Contains(said, "MyJet is alight") || strings.Contains(said, "warning") || strings.Contains(said, "note") {
		t.Errorf("it said %q", said)
	}

	text, err := os.ReadFile(save)
	if err == nil {
		err = os.WriteFile(save, bytes.Replace(text, []byte("abi = "), []byte("stopped = it ran amok\nabi = "), 1), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, said := run(t, 0, "fly", save, "--for", "1"); !strings.Contains(said, "it ran amok") {
		t.Errorf("of a plug-in that had stopped, it said %q", said)
	}
}

func TestServeReloads(t *testing.T) {
	dir := t.TempDir()
	put := func(name, from string, changes ...string) {
		data, err := os.ReadFile(from)
		check(t, err)
		// Renaming makes the change whole, however slow the machine.
		check(t, os.WriteFile(dir+"/draft", []byte(strings.NewReplacer(changes...).Replace(string(data))), 0o644))
		check(t, os.Rename(dir+"/draft", filepath.Join(dir, name)))
	}
	const code, parts = "../../internal/sandbox/testdata/drogue-abi1.wasm", "../../examples/plugins/drogue/parts.cfg"
	put("drogue.wasm", code)
	put("parts.cfg", parts)
	recording := filepath.Join(t.TempDir(), "r.mcap")
	s := startServer(t, "gantry", "dropper", "--gamedata", dir, "--record", recording)
	area := func(want float64) {
		t.Helper()
		if got := s.signals(t)["part.drogue.ExampleDrogue.area"]; got != want {
			t.Errorf("the area is %v; want %v", got, want)
		}
	}
	command := func(name string) { s.post(t, `{"`+name+`": true}`, "") }
	area(4)
	put("parts.cfg", parts, "area = 4", "area = 25")
	if got := s.await(t, "Reloaded in "); !strings.HasSuffix(got, ": example-drogue.") {
		t.Errorf("it reloaded in %s", got)
	}
	area(25)
	command("sim.revert")
	area(25)

	put("parts.cfg", parts, "area = 4", "area = 25\n\t\tareas = 3")
	s.await(t, `ExampleDrogue has no field "areas" (did you mean "area"?)`)
	s.await(t, "Reloaded")
	put("parts.cfg", parts, "area = 4", "area = lots")
	if got := s.await(t, "Not reloaded"); !strings.Contains(got, "parts.cfg:") || !strings.Contains(got, "lots") {
		t.Errorf("not reloaded%s", got)
	}
	area(25)
	put("drogue.wasm", code, "is out", "is OUT")
	s.await(t, "Not reloaded")
	put("parts.cfg", parts)
	s.await(t, "example-drogue, the plug-in drogue.")
	command("control.stage")
	s.await(t, "The drogue is OUT")

	if runtime.GOOS == "windows" { // where one process cannot send another a Ctrl-C
		return
	}
	check(t, s.Process.Signal(os.Interrupt))
	check(t, s.Wait())
	check(t, os.RemoveAll(dir))
	if _, said := run(t, 0, "replay", recording); !strings.Contains(said, "The drogue is OUT") || strings.Contains(said, "stored") {
		t.Errorf("the replay said %q", said)
	}
}
