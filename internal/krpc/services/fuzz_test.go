package services_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

var (
	oddNumbers = []float64{0, 1, 0.5, -1, 2, 90, 1e6, 1e-320, 1e30, -1e300, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	oddWholes  = []int64{0, 1, 2, 3, -1, 10, math.MaxInt32, math.MinInt32}
	oddTexts   = []string{"", "LiquidFuel", "ModuleEngines", "Thrust Limiter", "Activate Engine", "a\n}//\x00\xff", strings.Repeat("é", 3000)}
)

// impatient is a host in which no call waits for more than two ticks.
type impatient struct{ *host.Host }

func (h impatient) Until(ctx context.Context, done func(sim.View) bool) error {
	return h.UntilTick(ctx, math.MaxInt64, done)
}

func (h impatient) UntilTick(ctx context.Context, tick int64, done func(sim.View) bool) error {
	h.View(func(v sim.View) { tick = min(tick, v.Tick()+2) })
	return h.Host.UntilTick(ctx, tick, done)
}

// monkey calls procedures with arguments of the right types and the wrong values. It keeps every
// object that it is given, so many go stale as it stages, removes and reloads.
type monkey struct {
	tb         testing.TB
	pick       func(n int) int
	procedures []*service.Procedure
	call       service.Call
	objects    map[string][]uint64 // by class
	succeeded  map[*service.Procedure]bool
}

func loadCatalog(tb testing.TB) *gamedata.Catalog {
	catalog, err := gamedata.Load()
	if err != nil {
		tb.Fatal(err)
	}
	return catalog
}

func newMonkey(tb testing.TB, catalog *gamedata.Catalog, scenario string, pick func(int) int) *monkey {
	r := service.New()
	services.Register(r)
	world, err := catalog.Open(scenario)
	if err = errors.Join(err, r.Build()); err != nil {
		tb.Fatal(err)
	}
	h := host.NewWith(world, host.Options{Lockstep: true})
	ended := make(chan error, 1)
	go func() { ended <- h.Run(tb.Context()) }()
	tb.Cleanup(func() {
		if err := <-ended; err != nil {
			tb.Error(err)
		}
	})
	m := &monkey{tb: tb, pick: pick, objects: map[string][]uint64{}, succeeded: map[*service.Procedure]bool{}}
	m.call = service.Call{Client: new(service.Client), Context: tb.Context(), World: impatient{h}}
	for _, s := range r.Services {
		m.procedures = append(m.procedures, s.Procedures...)
	}
	return m
}

func one[T any](m *monkey, list []T) (v T) {
	if len(list) > 0 {
		v = list[m.pick(len(list))]
	}
	return v
}

func (m *monkey) value(t wire.Type) (b []byte) {
	field := func(b []byte, n protowire.Number, content []byte) []byte {
		return wire.AppendString(protowire.AppendTag(b, n, protowire.BytesType), content)
	}
	switch t.Code {
	case wire.TypeDouble:
		return wire.AppendDouble(nil, one(m, oddNumbers))
	case wire.TypeFloat:
		return wire.AppendFloat(nil, float32(one(m, oddNumbers)))
	case wire.TypeString, wire.TypeBytes:
		return wire.AppendString(nil, one(m, oddTexts))
	case wire.TypeClass:
		return wire.AppendUint(nil, one(m, m.objects[t.String()]))
	case wire.TypeTuple:
		for _, item := range t.Types {
			b = field(b, wire.Item, m.value(item))
		}
	case wire.TypeList, wire.TypeSet:
		for range m.pick(3) {
			b = field(b, wire.Item, m.value(t.Types[0]))
		}
	case wire.TypeDictionary:
		return field(nil, wire.Item, field(field(nil, wire.Key, m.value(t.Types[0])), wire.Value, m.value(t.Types[1])))
	default:
		return wire.AppendInt(nil, one(m, oddWholes))
	}
	return b
}

func (m *monkey) keep(t wire.Type, value any) {
	switch v := value.(type) {
	case wire.Object:
		if class := t.String(); !slices.Contains(m.objects[class], uint64(v)) {
			m.objects[class] = append(m.objects[class], uint64(v))
		}
	case []any:
		for i, item := range v {
			if t.Code == wire.TypeDictionary {
				m.keep(wire.Type{Code: wire.TypeTuple, Types: t.Types}, item)
			} else {
				m.keep(t.Types[i%len(t.Types)], item)
			}
		}
	}
}

// try fails the test if a call panics, or if its result is not of the type that it declares.
func (m *monkey) try(p *service.Procedure) {
	arguments := make([]wire.Argument, len(p.Parameters))
	for i, q := range p.Parameters {
		arguments[i] = wire.Argument{Position: uint32(i), Value: m.value(q.Type)}
	}
	m.call.View = m.call.World.Look()
	result, err := p.Invoke(&m.call, arguments, nil)
	m.call.World.Release()
	if bug, ok := errors.AsType[*service.Panic](err); ok {
		m.tb.Errorf("%v with %.12v: %v\n%s", p, arguments, bug.Value, bug.Stack)
	} else if err == nil {
		m.succeeded[p] = true
		value, err := wire.Decode(p.Result, result.Value)
		if err != nil {
			m.tb.Errorf("%v gave %.40x, which is %v", p, result.Value, err)
		}
		m.keep(p.Result, value)
	}
}

// gather reads its way to an object of every class that a getter leads to.
func (m *monkey) gather() {
	for range 5 {
		for _, p := range m.procedures {
			class := p.Result
			for len(class.Types) > 0 {
				class = class.Types[len(class.Types)-1]
			}
			if class.Code == wire.TypeClass && strings.Contains(p.Name, "get_") {
				m.try(p)
			}
		}
	}
}

func (m *monkey) tick() {
	if err := m.call.World.UntilTick(m.call.Context, math.MaxInt64, func(v sim.View) bool { return v.Borrow().Paused }); err != nil {
		m.tb.Fatal(err)
	}
}

var monkeyScenarios = []string{"krpc-orbit", "pad", "orbit"}

func TestWrongArgumentsAndStaleObjectsGetErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	m := newMonkey(t, loadCatalog(t), monkeyScenarios[0], random.IntN)
	for range 4 {
		m.gather()
		for _, i := range random.Perm(len(m.procedures)) {
			for range 3 {
				m.try(m.procedures[i])
			}
		}
		m.tick()
	}
	if len(m.succeeded) < len(m.procedures)/2 {
		t.Errorf("only %d of %d procedures got past their checks", len(m.succeeded), len(m.procedures))
	}
}

// FuzzProcedures makes a long run of calls, which its bytes seed.
func FuzzProcedures(f *testing.F) {
	catalog := loadCatalog(f)
	f.Add(uint8(1), []byte("\x00\x01\x01\x02\x03"))
	f.Fuzz(func(t *testing.T, scenario uint8, seed []byte) {
		random := rand.New(rand.NewChaCha8([32]byte(append(slices.Clone(seed), make([]byte, 32)...))))
		m := newMonkey(t, catalog, monkeyScenarios[int(scenario)%len(monkeyScenarios)], random.IntN)
		m.gather()
		for range 2000 {
			if m.try(one(m, m.procedures)); m.pick(200) == 0 {
				m.tick()
			}
		}
	})
}
