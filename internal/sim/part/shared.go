package part

import (
	"sync"

	"github.com/gantry-sim/gantry/internal/sim/aero"
)

// tables keeps one copy of each table that assemblies have worked out, so that a thousand vessels
// of one design take the memory, and the cache, of one. It changes no result.
type tables struct {
	shapes  interned[Shape]
	hulls   interned[aero.Faces]
	skins   interned[skin]
	events  interned[EventAttributes]
	actions interned[string]
}

// maxInterned bounds each kind of table. Past it, sharing starts afresh.
const maxInterned = 1024

// interned hands out pointers to values that must not be changed. Any goroutine may use it.
type interned[T comparable] struct {
	mu   sync.Mutex
	kept map[T]*T
}

func (in *interned[T]) of(value T) *T {
	in.mu.Lock()
	defer in.mu.Unlock()
	if kept := in.kept[value]; kept != nil {
		return kept
	}
	if in.kept == nil || len(in.kept) >= maxInterned {
		in.kept = map[T]*T{}
	}
	kept := new(value)
	in.kept[value] = kept
	return kept
}
