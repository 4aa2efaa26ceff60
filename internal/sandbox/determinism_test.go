package sandbox_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
)

func TestWorkersAndOnlookersChangeNothing(t *testing.T) {
	text := probe("MODULE { name = Forgetful }", 3)
	plain := strings.Repeat("VESSEL { craft = wren; altitude = 90000; latitude = 50; longitude = 0 };", 64)
	dir := install(t, strings.TrimSuffix(text, "}")+plain+"}")
	alone, watched := open(t, dir, "test"), open(t, dir, "test")
	watched.Workers = 4
	for range 4 {
		alone.ticks(5)
		watched.ticks(5)
		_, err := watched.Vessels[1].DeltaV(body.Vacuum())
		check(t, err)
		other, err := watched.save().RestoreWith(watched.Library)
		check(t, err)
		check(t, other.Step())
	}
	if alone.digest() != watched.digest() || alone.Vessels[1].Flight.Force.IsZero() {
		t.Errorf("they differ, or nothing pushes: %v", alone.Vessels[1].Flight.Force)
	}
}

// The plug-in keeps state that it does not save, reads a setting, and is stopped by its fuel.
func TestRecordingIsExact(t *testing.T) {
	dir := install(t, probe("MODULE { name = Forgetful }", 2))
	settings, visits := dir+"/PluginData/modules/config.xml", dir+"/PluginData/modules/visits.txt"
	write(t, settings, `<config><double name="gain">2</double></config>`)
	r := open(t, dir, "test")
	r.GoLive()
	r.ticks(7)
	path := t.TempDir() + "/r.mcap"
	recorder, err := record.Create(path, r.World, record.Options{Every: 0.1})
	check(t, err)
	fly := func(ticks int) {
		for range ticks {
			r.ticks(1)
			check(t, recorder.Observe())
		}
	}
	fly(20)
	quick := r.save()
	fly(20)
	write(t, settings, `<config><double name="gain">-300</double></config>`)
	disk := r.catalog.Plugins[0].Disk
	_, err = disk.Refresh()
	check(t, err)
	back, err := quick.RestoreWith(r.Library)
	check(t, err)
	r.Become(back)
	if fly(20); r.Find(sim.Active).Flight.Force.Y > -1 {
		t.Errorf("the new setting gives a force of %v", r.Find(sim.Active).Flight.Force)
	}
	fly(100)
	check(t, errors.Join(recorder.Close(), disk.Flush()))
	wantError(t, r.PluginFailure(), "in Forgetful, it did more work")
	if got := read(t, visits); got != "xxxx" {
		t.Errorf("two vessels left %q in two lives", got)
	}

	check(t, os.RemoveAll(dir))
	recording, err := record.Open(t.Context(), path, func(float64) {})
	check(t, err)
	defer recording.Close()
	check(t, recording.Inexact)
	player, err := recording.Play()
	for check(t, err); err == nil; {
		_, err = player.Advance()
	}
	replayed := rig{player.World, t, nil}
	if !errors.Is(err, io.EOF) || replayed.digest() != r.digest() || replayed.log() != r.log() {
		t.Errorf("the replay ended with %v, and the log\n%s\nnot\n%s", err, replayed.log(), r.log())
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the replay wrote to the plug-in's folder")
	}
}

// A peer flies a copy of the host's vessel, and puts it in place of its own.
func TestACorrectedVesselRunsInItsNewWorld(t *testing.T) {
	dir := install(t, twoStages("ExampleRocket"))
	host, peer := open(t, dir, "test"), open(t, dir, "test")
	host.ticks(100)
	text, err := host.VesselsFor(peer.World)
	check(t, err)
	peer.Jump(host.Tick)
	check(t, peer.Correct(&sim.Correction{Vessels: text}))
	host.ticks(100)
	peer.ticks(100)
	if got, want := peer.get("flight.altitude").Num, host.get("flight.altitude").Num; !near(got, want, 1e-9) || peer.reopen().get("vessel.thrust").Num == 0 {
		t.Errorf("the peer is at %g m; want %g", got, want)
	}
}

func TestAliasesInSaves(t *testing.T) {
	dir := install(t, twoStages("ModuleEngineRocketLiquid")+";MODULE_ALIAS { name = ModuleEngineRocketLiquid; actsAs = ExampleRocket }")
	if r := open(t, dir, "test"); !r.reopen().Plugged() {
		t.Error("the alias did not lead to the plug-in")
	}
	if r := open(t, dir, "orbit"); r.reopen().Plugged() {
		t.Error("a save carries a plug-in that it does not use")
	}
}
