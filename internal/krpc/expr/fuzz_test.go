package expr

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// FuzzTrees reads its bytes as calls: a procedure of Expression, then which earlier nodes it takes.
// Whatever the type checks let through must evaluate without a panic.
func FuzzTrees(f *testing.F) {
	b := newBuilder()
	var makers []*service.Procedure
	for _, p := range b.Services[0].Procedures {
		if p.Class == "Expression" {
			makers = append(makers, p)
		}
	}
	for i := range makers {
		f.Add([]byte{byte(i), 1, 2, 3, byte(i), 0, 14, 15})
	}
	ints := op{"CreateList", list{3, 1, 2}}
	leaves := list{0, -1, math.MinInt32, 1.5, math.NaN(), float32(2), true, "fuel", rpc("Tanks"), rpc("Nothing"), rpc("Broken"), x("a"), x("b"), ints,
		op{"Function", list{x("a")}, op{"GreaterThan", x("a"), 1}}, op{"Function", list{x("a"), x("b")}, op{"Divide", x("a"), x("b")}}}
	f.Fuzz(func(t *testing.T, script []byte) {
		b.call, b.named = &service.Call{Client: new(service.Client)}, map[string][]byte{}
		defer func() { _ = b.Leave(b.call) }()
		nodes := slices.Clone(leaves)
		next := func(n int) (i int) {
			if len(script) > 0 {
				i, script = int(script[0])%n, script[1:]
			}
			return i
		}
		node := func() any { return nodes[len(nodes)-1-next(len(nodes))] }
		argument := func(t wire.Type) any {
			switch {
			case t.Name == "Type":
				return []kind{"Double", "Float", "Int", "Bool", "String"}[next(5)]
			case t.Code == wire.TypeClass:
				return node()
			case t.Code == wire.TypeDictionary:
				return args{"a": node()}
			case t.Code >= wire.TypeTuple:
				return list{node(), node(), node()}[:next(4)]
			}
			n := next(12)
			return script[:min(len(script), n)] // a constant's bytes, or a call's
		}
		for calls := 0; len(script) > 0 && calls < 40; calls++ {
			p := makers[next(len(makers))]
			tree := op{p.Member}
			for _, q := range p.Parameters {
				tree = append(tree, argument(q.Type))
			}
			id, err := b.encode(tree)
			if err == nil {
				nodes = append(nodes, id)
				if _, err = b.invoke("Take", id); err == nil && !b.last.function && len(b.last.free) == 0 {
					_, err = b.last.Holds(b.call)
				}
			}
			if bug, ok := errors.AsType[*service.Panic](err); ok {
				t.Fatalf("%v: %v\n%s", tree, bug.Value, bug.Stack)
			}
		}
	})
}
