package sandbox_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func sized(s string) string { return string(binary.AppendUvarint(nil, uint64(len(s)))) + s }

func importing(module, name string) string {
	return "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x02" + sized("\x01"+sized(module)+sized(name)+"\x00\x00")
}

func TestWhatDoesNotLoad(t *testing.T) {
	good := read(t, "testdata/drogue-abi1.wasm")
	swap := func(old, with string) string {
		return strings.Replace(good, old, with+strings.Repeat(" ", len(old)-len(with)), 1)
	}
	for want, code := range map[string]string{
		"imports wasi_snapshot_preview1.sock_accept, which is forbidden: a plug-in may not use the network": importing("wasi_snapshot_preview1", "sock_accept"),
		"imports wasi_snapshot_preview1.path_open, which is forbidden":                                      importing("wasi_snapshot_preview1", "path_open"),
		"imports env.system, which is forbidden":                                                            importing("env", "system"),
		"imports gantry.teleport, which is forbidden: this Gantry has no such function":                     importing("gantry", "teleport"),
		"it does not export gantry_describe":                                                                importing("gantry", "log"),
		"it is not a WebAssembly module":                                                                    "",
		"cut short":                                                                                         good[:len(good)/2],
		`it is for version "2" of the plug-in ABI`:                                                          swap("abi = 1", "abi = 2"),
		"the field area: its offset must be from 128":                                                       swap("offset = 128", "offset = 8"),
		`the field area: there is no type "float"`:                                                          swap("type = number", "type = float"),
		`the name "area" is used twice`:                                                                     swap("name = drag", "name = area"),
		`its range "9,1" must be`:                                                                           swap("0,1000", "9,1"),
		"ModuleGimbal is a built-in module":                                                                 swap("ExampleDrogue", "ModuleGimbal"),
	} {
		_, err := gamedata.Load(installDrogue(t, code))
		wantError(t, err, "drogue.wasm: ", want)
	}
	dir := installDrogue(t, good)
	_, err := gamedata.Load(dir, dir)
	check(t, err)
	write(t, dir+"/other.wasm", good)
	_, err = gamedata.Load(dir)
	wantError(t, err, "other.wasm: the plug-in drogue has a module ExampleDrogue too")
}

func TestASaveWithDamagedCodeSaysWhatItNeeds(t *testing.T) {
	s, err := save.Read("testdata/drogue-v1.cfg")
	check(t, err)
	s.World.Child("PLUGIN").Child("CODE").Set("digest", "00")
	_, err = s.Restore()
	wantError(t, err, "drogue-v1.cfg:", "the plug-in drogue: its code is damaged or missing; put the plug-in in a --gamedata folder")
	_, err = s.RestoreWith(open(t, installDrogue(t, read(t, "testdata/drogue-abi1.wasm")), "test").Library)
	check(t, err)
}

func TestRefit(t *testing.T) {
	good := read(t, "testdata/drogue-abi1.wasm")
	dir := installDrogue(t, good)
	tank := func(size string) {
		write(t, dir+"/tank.cfg", "@PART[example-drogue]\n{\nRESOURCE\n{\nname = LiquidFuel\namount = 1\nmaxAmount = "+size+"\n}\n}\n")
	}
	tank("4")
	r := open(t, dir, "test")
	r.ticks(10)
	stamp := gamedata.Stamp([]string{dir})
	tank("40")
	write(t, dir+"/drogue.wasm", strings.Replace(good, "is out", "is OUT", 1))
	next, err := gamedata.Load(dir)
	check(t, err)
	before := r.digest()
	w, changed, err := next.Refit(r.save().World, r.catalog)
	check(t, err)
	if got := strings.Join(changed, ", "); got != "example-drogue, the plug-in drogue" || r.digest() != before || gamedata.Stamp([]string{dir}) == stamp {
		t.Errorf("it changed %s", got)
	}
	r.Become(w)
	r.set("control.stage")
	r.want("resource.LiquidFuel.amount", "10")
	r.want("resource.LiquidFuel.max", "40")
	if fall(t, r); !strings.Contains(r.log(), "The drogue is OUT") {
		t.Errorf("the log is %s", r.log())
	}
}

func TestADamagedCacheIsPassedOver(t *testing.T) {
	cache, good := t.TempDir(), read(t, "testdata/drogue-abi1.wasm")
	t.Setenv("GANTRY_CACHE", cache)
	// Custom sections make other files, which come to the same code.
	open(t, installDrogue(t, good+"\x00"+sized(sized(cache+"1"))), "test")
	files, _ := filepath.Glob(cache + "/plugins/*/*/*")
	if len(files) != 1 {
		t.Fatalf("the cache has %q", files)
	}
	check(t, os.Truncate(files[0], 100))
	r := open(t, installDrogue(t, good+"\x00"+sized(sized(cache+"2"))), "test")
	r.set("control.stage")
	fall(t, r)
}

// No code, and nothing that it leaves in its memory, may crash Gantry or spoil a save.
func FuzzPlugin(f *testing.F) {
	good := read(f, "testdata/drogue-abi1.wasm")
	f.Add(uint16(0), "")
	f.Add(uint16(strings.Index(good, "flag")), "text")
	f.Add(uint16(strings.Index(good, "ticks")), "saves")
	f.Add(uint16(strings.Index(good, " ticks")), "engine")
	f.Setenv("GANTRY_CACHE", "off")
	dir := installDrogue(f, "")
	f.Fuzz(func(t *testing.T, at uint16, patch string) {
		code := []byte(good)
		copy(code[int(at)%len(code):], patch)
		write(t, dir+"/drogue.wasm", string(code))
		c, err := gamedata.Load(dir)
		var w *sim.World
		if err == nil {
			w, err = c.Open("test")
		}
		if err != nil {
			return
		}
		r := rig{w, t, c}
		_ = w.Step(sim.Command{Name: "control.stage", Value: signal.Flag(true)})
		r.ticks(3)
		_, _ = w.Find(sim.Active).DeltaV(body.Vacuum())
		if _, err := save.Decode("", r.save().Encode()); err != nil {
			t.Fatal(err)
		}
	})
}
