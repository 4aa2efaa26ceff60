package sandbox

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sandbox/meter"
)

// program is a plug-in's code, compiled and initialised. Every instance starts as a copy of its image.
type program struct {
	digest  string
	packed  func() *cfg.Node
	kinds   []*kind
	frame   uint32 // the address that gantry_describe gave
	image   image
	globals []string
	*compiled

	mu   sync.Mutex
	idle []*guest
}

// compiled is machine code, and the runtime that it is in.
type compiled struct {
	runtime wazero.Runtime
	cache   wazero.CompilationCache
	module  wazero.CompiledModule
}

func (c *compiled) close() {
	_ = c.runtime.Close(context.Background()) // it only unmaps memory
	if c.cache != nil {
		_ = c.cache.Close(context.Background())
	}
}

// programs keeps the last few, since a reload or a replay asks for the same code again.
type programs struct {
	mu   sync.Mutex
	list []*program
}

const maxRecent = 8

var recent programs

func (ps *programs) find(digest string) *program {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if i := slices.IndexFunc(ps.list, func(p *program) bool { return p.digest == digest }); i >= 0 {
		return ps.list[i]
	}
	return nil
}

func (ps *programs) add(p *program) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.list = append([]*program{p}, ps.list[:min(len(ps.list), maxRecent-1)]...)
}

func digestOf(code []byte) string {
	sum := sha256.Sum256(code)
	return hex.EncodeToString(sum[:])
}

// programOf compiles code. With store set, it may add the result to the cache on disk.
func programOf(code []byte, store bool) (*program, error) {
	digest := digestOf(code)
	if p := recent.find(digest); p != nil {
		return p, nil
	}
	metered, err := meter.Rewrite(code, allowImport)
	if err != nil {
		return nil, err
	}
	dir := cacheDir(metered.Code, store)
	c, err := compile(metered.Code, dir)
	if err != nil && dir != "" { // the cache may be damaged, or the disk full
		dropCache(dir, store)
		c, err = compile(metered.Code, "")
	}
	if err != nil {
		return nil, fmt.Errorf("it is not valid WebAssembly, or needs over %d MB: %s", maxMemory>>20, firstLine(err.Error()))
	}
	p := &program{digest: digest, globals: metered.Globals, compiled: c}
	p.packed = sync.OnceValue(func() *cfg.Node { return pack(code, digest) })
	if err := p.initialise(); err != nil {
		c.close()
		return nil, err
	}
	runtime.AddCleanup(p, (*compiled).close, c)
	recent.add(p)
	return p, nil
}

func compile(code []byte, cacheDir string) (c *compiled, err error) {
	const page = 64 << 10
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 &^ api.CoreFeatureSIMD).WithMemoryLimitPages(maxMemory / page)
	c = new(compiled)
	if cacheDir != "" {
		if c.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(c.cache)
	}
	c.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if c.module, err = c.runtime.CompileModule(ctx, code); err == nil {
		err = offerImports(c.runtime, c.module)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// exports are the functions that a plug-in must have, with how many i32s each takes and gives.
var exports = []struct {
	name            string
	params, results int
}{{"gantry_describe", 0, 1}, {"gantry_create", 2, 1}, {"gantry_call", 3, 1}, {"gantry_tick", 1, 0}}

func (p *program) checkExports() error {
	have := p.module.ExportedFunctions()
	if have["_start"] != nil && have["_initialize"] == nil {
		return errors.New("it is a program, not a library; with Go, add -buildmode=c-shared")
	}
	for _, e := range exports {
		f := have[e.name]
		if f == nil {
			return fmt.Errorf("it is not a Gantry plug-in: it does not export %s", e.name)
		}
		if !slices.Equal(f.ParamTypes(), valueTypes(strings.Repeat("i", e.params))) || !slices.Equal(f.ResultTypes(), valueTypes(strings.Repeat("i", e.results))) {
			return fmt.Errorf("%s must take %d and give %d values of type i32", e.name, e.params, e.results)
		}
	}
	if f := have["_initialize"]; f != nil && len(f.ParamTypes())+len(f.ResultTypes()) > 0 {
		return errors.New("_initialize must take and give nothing")
	}
	if p.module.ExportedMemories()["memory"] == nil {
		return errors.New(`it does not export its "memory"`)
	}
	return nil
}

// initialise runs the code once, reads its manifest, and keeps the result as the image.
func (p *program) initialise() error {
	if err := p.checkExports(); err != nil {
		return err
	}
	g, err := p.instantiate()
	if err != nil {
		return err
	}
	g.fuel = workReserve
	if start := g.module.ExportedFunction("_initialize"); start != nil {
		_, err = g.run(start)
	}
	if err == nil {
		p.frame, err = g.run(g.module.ExportedFunction("gantry_describe"))
	}
	if err != nil {
		return fmt.Errorf("as it started, %w", err)
	}
	if p.kinds, err = readManifest(g.reply); err != nil {
		return err
	}
	if uint64(p.frame)+frameSize > uint64(len(g.memory)) {
		return errors.New("the frame that gantry_describe gave lies outside its memory")
	}
	p.image = g.image()
	p.image.memory = slices.Clone(p.image.memory)
	p.release(g)
	return nil
}

// maxIdle is how many instances wait to be used again. Making one takes far longer than copying into it.
const maxIdle = 4

// acquire returns an instance that is a copy of an image.
func (p *program) acquire(from image) (g *guest, err error) {
	p.mu.Lock()
	// Memory cannot shrink, and a plug-in can see how large it is.
	if i := slices.IndexFunc(p.idle, func(g *guest) bool { return len(g.memory) <= len(from.memory) }); i >= 0 {
		g = p.idle[i]
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if g == nil {
		if g, err = p.instantiate(); err != nil {
			return nil, err
		}
	}
	g.program = p
	g.become(from)
	return g, nil
}

func (p *program) release(g *guest) {
	g.call, g.program = call{}, nil
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle[max(0, len(p.idle)+1-maxIdle):], g)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
