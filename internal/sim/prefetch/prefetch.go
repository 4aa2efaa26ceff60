// Package prefetch asks the processor for memory before it is needed. A vessel is some fifty small
// objects, each found through another; in a world too large for the cache, waiting for them one
// after another costs twice what the physics does.
//
// It is only a hint. It reads nothing, cannot fault and changes no result, so a List that has gone
// out of date does no harm. It does nothing except on x86-64.
package prefetch

import (
	"reflect"
	"unsafe"
)

// List is runs of cache lines, each an address with its number of lines in the low bits.
type List []uintptr

const (
	line    = 64  // bytes
	longest = 4   // lines in a run, so that equal numbers of runs are about equal work
	maxRuns = 128 // more would push each other out of the nearest cache
)

func (l *List) add(p unsafe.Pointer, size uintptr) {
	if p == nil || size == 0 {
		return
	}
	for at, end := uintptr(p)&^(line-1), uintptr(p)+size; at < end && len(*l) < maxRuns; at += longest * line {
		*l = append(*l, at|min((end-at+line-1)/line, longest))
	}
}

// Value adds what p points to.
func Value[T any](l *List, p *T) { l.add(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Slice adds the elements of s.
func Slice[T any](l *List, s []T) {
	l.add(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// Span adds the fields of one struct from first to last.
func Span[A, B any](l *List, first *A, last *B) {
	l.add(unsafe.Pointer(first), uintptr(unsafe.Pointer(last))-uintptr(unsafe.Pointer(first))+unsafe.Sizeof(*last))
}

// Struct adds the struct that p points to, and the elements of its slices.
func (l *List) Struct(p any) {
	v := reflect.ValueOf(p)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return
	}
	v = v.Elem()
	l.add(v.Addr().UnsafePointer(), v.Type().Size())
	for i := range v.NumField() {
		if f := v.Field(i); f.Kind() == reflect.Slice {
			l.add(f.UnsafePointer(), uintptr(f.Len())*f.Type().Elem().Size())
		}
	}
}

// Fetch asks for the first n runs, and takes them off the list. The processor waits for only some
// twenty lines at once, so a long list is best fetched in pieces, between other work.
func (l *List) Fetch(n int) {
	if n = min(n, len(*l)); n > 0 {
		fetch((*l)[:n])
		*l = (*l)[n:]
	}
}

// Self asks for the list itself.
func (l List) Self() {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(l)))
	fetch([]uintptr{start&^(line-1) | uintptr(len(l))*unsafe.Sizeof(start)/line + 2})
}

// Start asks for the first line of what p points to.
func Start[T any](p *T) { fetch([]uintptr{uintptr(unsafe.Pointer(p))&^(line-1) | 1}) }
