package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gantry-sim/gantry/internal/outside"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gantry": main}) }

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"status": status, "shape": shape, "occupy": occupy}

func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: scriptCommands, Setup: func(env *testscript.Env) error {
		client, err := filepath.Abs("../../internal/host/script/testdata/client") // a stand-in for kRPC's
		env.Setenv("CLIENT", client)
		return err
	}})
}

func TestCommandsOnPublishedFiles(t *testing.T) {
	ksp := outside.Path(t, "ksp")
	testscript.Run(t, testscript.Params{Dir: "testdata/published", Cmds: scriptCommands, Setup: func(env *testscript.Env) error {
		env.Setenv("KSP", ksp)
		return nil
	}})
}

// status N ARGUMENT… runs gantry and wants that exit status. Status 2 must leave standard output empty.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec("gantry", args[1:]...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] || got == exitUsage && ts.ReadFile("stdout") != "" {
		ts.Fatalf("exit status %d; want %s, and no data if that is 2", got, args[0])
	}
}

// shape WANT… checks the keys and types of the JSON on standard output.
func shape(ts *testscript.TestScript, _ bool, want []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	if got := shapeOf(value); got != strings.Join(want, " ") {
		ts.Fatalf("the JSON is shaped %s", got)
	}
}

// shapeOf describes a list by its first element.
func shapeOf(value any) string {
	switch v := value.(type) {
	case map[string]any:
		var fields []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			fields = append(fields, key+":"+shapeOf(v[key]))
		}
		return "{" + strings.Join(fields, " ") + "}"
	case []any:
		if len(v) == 0 {
			return "[]"
		}
		return "[" + shapeOf(v[0]) + "]"
	case float64:
		return "number"
	}
	return fmt.Sprintf("%T", value)
}

// occupy holds a port of each kind on loopback, and names them in $TCP and $UDP.
func occupy(ts *testscript.TestScript, _ bool, _ []string) {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { _ = tcp.Close() })
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { _ = udp.Close() })
	ts.Setenv("TCP", tcp.Addr().String())
	ts.Setenv("UDP", udp.LocalAddr().String())
}
