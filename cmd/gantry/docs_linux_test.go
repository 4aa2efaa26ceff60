package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/sys/unix"

	"github.com/gantry-sim/gantry/internal/settings"
)

// pageToRun tells the test that it is in its namespace, and which page it has there.
const pageToRun = "GANTRY_TEST_PAGE"

// TestExamplesRun types each page's examples in order. A page has a network namespace of its own
// with only loopback in it, so the usual ports are free and --lan reaches no one.
func TestExamplesRun(t *testing.T) {
	pages := manual(t)
	if path := os.Getenv(pageToRun); path != "" {
		raiseLoopback(t)
		r := &reader{T: t, page: path, dir: readersFolder(t)}
		for _, e := range examples(path, pages[path]) {
			r.try(e)
		}
		return
	}
	self, err := os.Executable()
	check(t, err)
	for path, page := range pages {
		if len(examples(path, page)) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			again := exec.Command(self, "-test.run=^TestExamplesRun$", "-test.v")
			again.Env = append(os.Environ(), pageToRun+"="+path)
			again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
			if os.Getuid() != 0 {
				again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
				again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
				again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
			}
			output, err := again.CombinedOutput()
			if (again.Process == nil || strings.Contains(string(output), "--- SKIP")) && os.Getenv("GANTRY_REQUIRE_DATA") == "" {
				t.Skipf("SKIPPED: cannot make a network namespace: %v %s", err, output)
			}
			if t.Logf("%s", output); !strings.Contains(string(output), "--- PASS") || err != nil {
				t.Errorf("the page's examples failed: %v; docs/releasing.md says how they are run", err)
			}
		})
	}
}

func raiseLoopback(t *testing.T) {
	if all, err := net.Interfaces(); err != nil || all[0].Flags&net.FlagUp != 0 {
		t.Fatalf("this is not a new namespace: %v, %v", all, err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	check(t, err)
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	check(t, err)
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		t.Skipf("cannot raise loopback: %v", err)
	}
}

// readersFolder has the examples, and stand-ins for the files that the manual takes a reader to have.
func readersFolder(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")))
	files, err := txtar.ParseFile("testdata/manual/files.txtar")
	check(t, err)
	add := func(from string, names ...string) {
		data, err := os.ReadFile(from)
		check(t, err)
		for _, name := range names {
			files.Files = append(files.Files, txtar.File{Name: name, Data: data})
		}
	}
	add("../../internal/gamedata/testdata/game.sfs", "saves/default/persistent.sfs")
	add("../../content/crafts/heron.craft", "my.craft", "My Rocket.craft", "Mothra One.craft", "Kerbal X.craft", "Wasp.craft")
	check(t, txtar.Write(files, dir))
	return dir
}

// reader works through one page.
type reader struct {
	*testing.T
	page, dir string
	line      int
	servers   []func() // each stops one
}

func (r *reader) fail(format string, args ...any) {
	r.Errorf("%s:%d: %s", r.page, r.line, fmt.Sprintf(format, args...))
}

var outsider = regexp.MustCompile(` -- | --bot |\b(10|172|192)\.\d+\.\d+\.\d`)

// try runs a block's commands. Servers stay up until a blank line or the end of the block.
func (r *reader) try(e example) {
	r.line = e.line
	r.load(e)
	lines := strings.Split(e.text, "\n")
	for i, line := range lines {
		r.line = e.line + i
		c, isGantry := readLine(line)
		switch {
		case strings.TrimSpace(line) == "":
			r.stopServers()
		case strings.HasPrefix(line, "cd "):
			defer func(back string) { r.dir = back }(r.dir)
			r.dir = filepath.Join(r.dir, strings.TrimPrefix(line, "cd "))
		case line == "go run build.go": // a new plug-in
			build := exec.Command("go", "run", "build.go")
			build.Dir = r.dir
			if output, err := build.CombinedOutput(); err != nil {
				r.fail("%v: %s", err, output)
			}
		case isGantry && c.runnable() && outsider.MatchString(line):
			r.fail(`this names a program or another machine; end it with a comment such as "# needs your script"`)
		case isGantry && c.runnable():
			want := 0 // unless its comment says otherwise
			if m := regexp.MustCompile(`exits with (\d)`).FindStringSubmatch(c.note); m != nil {
				want, _ = strconv.Atoi(m[1])
			}
			output := r.run(want, shortened(c.args)...)
			if shown := strings.Join(lines[i+1:], "\n"); c.shown && !shows(shown, output) {
				r.fail("it prints:\n%s", output)
			}
		}
	}
	r.stopServers()
}

// shows reports whether a page's excerpt is of this output. In the excerpt, "…" stands for anything.
func shows(excerpt, output string) bool {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(excerpt), "…", ".*") + `$`).MatchString(output)
}

// shortened cuts sweeps and matches, which would take minutes.
func shortened(args []string) []string {
	switch c, err := parse(args); {
	case err != nil:
	case c.Name() == "sweep" && !c.Flags().Changed("only"):
		return append(args, "--runs=3")
	case c.Name() == "match":
		return append(args, "--ticks=20")
	}
	return args
}

// ready is what a server says once its ports are open.
var ready = regexp.MustCompile(`Ctrl-C (stops|calls it off)\.|waiting for (runs|one)$`)

// run returns what a command printed by its end, or by the time that it was ready to serve.
func (r *reader) run(status int, args ...string) (output string) {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Minute)
	c := exec.CommandContext(ctx, "gantry", args...)
	c.Dir, c.Env = r.dir, append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(r.dir, ".cache")) // for journals and compiled plug-ins
	pipe, err := c.StdoutPipe()
	check(r, err)
	c.Stderr = c.Stdout
	check(r, c.Start())
	lines, line := bufio.NewScanner(pipe), r.line
	lines.Buffer(nil, 1<<24)
	finish := func(allowed ...int) {
		defer cancel()
		for lines.Scan() {
			output += lines.Text() + "\n"
		}
		_ = c.Wait() // its status says it all
		r.Logf("%v: gantry %q", (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Round(time.Millisecond), args)
		for _, code := range allowed {
			if c.ProcessState.ExitCode() == code {
				return
			}
		}
		r.Errorf("%s:%d: gantry %q: %v; want %d\n%s", r.page, line, args, c.ProcessState, allowed[0], output)
	}
	for lines.Scan() {
		if output += lines.Text() + "\n"; ready.MatchString(lines.Text()) {
			r.servers = append(r.servers, func() {
				_ = c.Process.Signal(os.Interrupt) // it may have ended
				finish(0, exitInterrupted)
			})
			return output
		}
	}
	finish(status)
	return output
}

func (r *reader) stopServers() {
	for ; len(r.servers) > 0; r.servers = r.servers[:len(r.servers)-1] {
		r.servers[len(r.servers)-1]()
	}
}

// loaders say, by a block's first word, what file it goes in and which command reads that.
var loaders = map[string]struct{ file, command string }{
	"SCENARIO":     {"%s", "fly %s --for 1"},
	"SYSTEM":       {"%s\nSCENARIO\n{\nsystem = tiny\nVESSEL { craft = wren }\n}", "fly %s --for 1"},
	"BODY":         {"SCENARIO\n{\n%s\nVESSEL { craft = wren }\n}", "fly %s --for 1"},
	"RAILWAY":      {"SCENARIO\n{\n%s\nVESSEL { craft = stork }\n}", "fly %s --for 1"},
	"CRAFT":        {"%s", "craft %s"},
	"PART":         {"%s", "check %s"},
	"MODULE":       {"PART\n{\nname = p\nmass = 1\n%s}", "check %s"},
	"TRANSFORM":    {"PART\n{\nname = p\nmass = 1\n%s}", "check %s"},
	"MODULE_ALIAS": {"%s", "parts --gamedata %s"},
	"<Universe":    {"%s", "arena match --map %s --sparring 1 --ticks 1"},
}

// load reads a block that is a file, or a piece of one.
func (r *reader) load(e example) {
	first, _, _ := strings.Cut(strings.ReplaceAll(e.text, "\n", " "), " ")
	path := filepath.Join(r.dir, "block.cfg")
	if e.kind == "ini" {
		check(r, os.WriteFile(path, []byte(e.text), 0o644))
		if _, err := settings.Load(keys, path, nil); err != nil {
			r.fail("%v", err)
		}
	} else if l, ok := loaders[first]; ok && !strings.Contains(e.text, "// needs ") {
		check(r, os.WriteFile(path, fmt.Appendf(nil, l.file, e.text), 0o644))
		r.run(0, strings.Fields(fmt.Sprintf(l.command, "block.cfg"))...)
	}
}
