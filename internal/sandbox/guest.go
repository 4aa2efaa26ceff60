package sandbox

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gantry-sim/gantry/internal/sandbox/meter"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// guest is an instance of a program. It is also the context of its calls, which is how host functions find it.
type guest struct {
	context.Context
	program *program // keeps the code from being unmapped while it is in use

	module             api.Module
	linear             api.Memory
	memory             []byte // all of linear, as of the last look
	counter            api.MutableGlobal
	globals            []api.MutableGlobal
	create, hook, tick api.Function
	stack              [3]uint64

	call
}

// call is what a guest's calls work on.
type call struct {
	runner   *runner // nil while it is initialised
	stage    stage
	subject  *Module        // the module that the call is about, unless it is a tick
	assembly *part.Assembly // whose modules it may act for
	fuel     int64
	owed     int64 // for host functions, during a call
	waits    int   // likewise
	entropy  uint64

	input, reply, printed []byte
	fault                 error
}

// stage says what a call may do.
type stage uint8

const (
	looking   stage = iota // a copy is being saved: nothing may change
	loading                // the part is in no assembly
	arranging              // it is in one, but the tanks may not be connected
	flying
)

// image is all the state of an instance.
type image struct {
	memory  []byte
	globals []uint64
}

func (p *program) instantiate() (*guest, error) {
	ctx := context.Background()
	m, err := p.runtime.InstantiateModule(ctx, p.module, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, errors.New(firstLine(err.Error()))
	}
	g := &guest{
		Context: ctx, module: m, linear: m.Memory(), counter: m.ExportedGlobal(meter.Fuel).(api.MutableGlobal),
		create: m.ExportedFunction("gantry_create"), hook: m.ExportedFunction("gantry_call"), tick: m.ExportedFunction("gantry_tick"),
	}
	for _, name := range p.globals {
		g.globals = append(g.globals, m.ExportedGlobal(name).(api.MutableGlobal))
	}
	g.look()
	runtime.AddCleanup(g, func(m api.Module) { _ = m.Close(ctx) }, m) // worlds are never closed
	return g, nil
}

// look finds the memory again, which moves as it grows.
func (g *guest) look() { g.memory, _ = g.linear.Read(0, g.linear.Size()) }

// image shares the guest's memory.
func (g *guest) image() image {
	im := image{memory: g.memory}
	for _, global := range g.globals {
		im.globals = append(im.globals, global.Get())
	}
	return im
}

func (g *guest) become(im image) {
	if more := len(im.memory) - len(g.memory); more > 0 {
		g.linear.Grow(uint32(more >> 16)) // another instance has had as much
		g.look()
	}
	copy(g.memory, im.memory)
	for i, global := range g.globals {
		global.Set(im.globals[i])
	}
}

// run calls a function with the arguments in g.stack. After an error the guest is of no more use.
func (g *guest) run(f api.Function) (uint32, error) {
	g.counter.Set(uint64(g.fuel))
	g.owed, g.waits, g.reply, g.printed = 0, 0, g.reply[:0], g.printed[:0]
	err := f.CallWithStack(g, g.stack[:])
	g.fuel, g.input = int64(g.counter.Get())-g.owed, nil
	if g.look(); err != nil {
		return 0, g.explain(err)
	}
	return uint32(g.stack[0]), nil
}

var (
	errTired  = errors.New("it did more work than a plug-in may; is there an endless loop?")
	errGreedy = fmt.Errorf("it needed more than the %d MB of memory that a plug-in may have", maxMemory>>20)
	goPanic   = regexp.MustCompile(`(?m)^(panic|fatal error): (.*)$`)
	goFrame   = regexp.MustCompile(`(?m)^main\..*\n\t(?:.*/)?([^/\s]+:\d+)`)
)

// explain says why a call failed, in words that are the same on every machine.
func (g *guest) explain(err error) error {
	printed := string(g.printed)
	switch said := goPanic.FindStringSubmatch(printed); {
	case said != nil && strings.Contains(said[2], "out of memory"):
		return errGreedy
	case said != nil:
		where := ""
		if frame := goFrame.FindStringSubmatch(printed); frame != nil {
			where = " at " + frame[1]
		}
		return fmt.Errorf("it panicked%s: %s", where, clean(said[2]))
	case g.fault != nil:
		return g.fault
	case g.fuel < 0:
		return errTired
	case len(g.memory) > maxMemory*15/16:
		return errGreedy
	}
	return fmt.Errorf("it trapped: %s", strings.TrimPrefix(firstLine(err.Error()), "wasm error: "))
}

// clean makes a plug-in's text fit for a line of the log.
func clean(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune { return max(r, ' ') }, text[:min(len(text), maxLine)])), " ")
}

// failf ends the present call, from inside a host function.
func (g *guest) failf(format string, args ...any) {
	g.fault = fmt.Errorf(format, args...)
	panic(g.fault) // the runtime unwinds the guest, and returns an error
}

// charge counts a host function's work.
func (g *guest) charge(steps int) {
	if g.owed += int64(steps); g.owed > g.fuel {
		g.failf("%w", errTired)
	}
}

// bytes is a view of the guest's memory, valid until it runs again.
func (g *guest) bytes(address, size uint64) []byte {
	b, ok := g.linear.Read(uint32(address), uint32(size))
	if !ok {
		g.failf("it gave Gantry an address outside its memory")
	}
	g.charge(len(b) / 8)
	return b
}

func (g *guest) text(address, size uint64) string {
	if uint32(size) > maxText {
		g.failf("it gave Gantry a name or line of over %d bytes", maxText)
	}
	return string(g.bytes(address, size))
}
