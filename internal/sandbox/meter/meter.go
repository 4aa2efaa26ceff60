// Package meter rewrites a WebAssembly module so that it counts its own work, and traps when its
// fuel has run out. Unlike a timer, that stops a loop at the same instruction in every run.
//
// It also refuses whatever could keep state outside the memory and the globals, so that copying
// those copies an instance, and any length that would have the runtime allocate without bound.
package meter

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
)

// Fuel is the export name of the counter, an i64 that starts at 0.
const Fuel = "gantry.fuel"

// Module is a rewritten module.
type Module struct {
	Code    []byte
	Globals []string // the export names of all its own mutable globals
}

// Import is something that a module asks of its host.
type Import struct {
	Module, Name string
	Function     bool
}

const (
	header       = "\x00asm\x01\x00\x00\x00"
	maxGlobals   = 1000
	maxTable     = 1 << 20
	maxFunctions = 200000
	maxValues    = 100 // parameters or results of a function
)

// The sections.
const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
	sections
)

var order = []byte{
	sectionType, sectionImport, sectionFunction, sectionTable, sectionMemory, sectionGlobal, sectionExport, sectionStart,
	sectionElement, sectionDataCount, sectionCode, sectionData,
}

// The globals that are added, after the module's own.
const (
	fuelGlobal = iota
	lengthGlobal
)

type rewriter struct {
	Module
	allow          func(Import) error
	types, globals uint32
	mutable        []uint32
}

// Rewrite returns the module with the counter in it and without its custom sections. It asks allow
// about each import. It does not validate: the runtime does that with the result.
func Rewrite(wasm []byte, allow func(Import) error) (*Module, error) {
	if !bytes.HasPrefix(wasm, []byte(header)) {
		return nil, errors.New("it is not a WebAssembly module")
	}
	var found [sections][]byte
	r := reader{rest: wasm[len(header):]}
	for len(r.rest) > 0 {
		switch id, body := r.byte(), r.sized(); {
		case id == sectionCustom:
		case id >= sections || found[id] != nil:
			r.failf("it has an unknown or repeated section, %d", id)
		default:
			found[id] = body
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	m := rewriter{allow: allow}
	m.Code = append(make([]byte, 0, len(wasm)+len(wasm)/8), header...)
	for _, id := range order {
		body := found[id]
		if body == nil && (id == sectionGlobal || id == sectionExport) {
			body = []byte{0}
		} else if body == nil {
			continue
		}
		r := reader{rest: body}
		if body = m.section(id, &r); len(r.rest) > 0 {
			r.fail(errCutShort)
		}
		if r.err != nil {
			return nil, r.err
		}
		m.Code = appendSized(append(m.Code, id), body)
	}
	return &m.Module, nil
}

// section checks a section, and returns what it becomes.
func (m *rewriter) section(id byte, r *reader) []byte {
	body := r.rest
	switch id {
	case sectionType:
		m.types = r.each(func() {
			if r.byte() != 0x60 || max(r.each(r.valueType), r.each(r.valueType)) > maxValues {
				r.failf("it has a type that is not a function of up to %d numbers", maxValues)
			}
		})
	case sectionImport:
		r.each(func() { m.checkImport(r) })
	case sectionFunction:
		if r.each(func() { r.uint() }) > maxFunctions {
			r.failf("it has over %d functions", maxFunctions)
		}
	case sectionTable, sectionMemory:
		if r.each(func() { checkLimits(r, id == sectionTable) }) > 1 {
			r.failf("it has more than one table or memory")
		}
	case sectionGlobal:
		return m.addGlobals(r)
	case sectionExport:
		return m.addExports(r)
	case sectionStart:
		r.failf("it has a start function; export it as _initialize instead")
	case sectionElement:
		r.each(func() { segment(r); r.each(func() { r.uint() }) })
	case sectionDataCount:
		r.uint()
	case sectionCode:
		return m.rewriteCode(r)
	case sectionData:
		r.each(func() { segment(r); r.sized() })
	}
	return body
}

func (m *rewriter) checkImport(r *reader) {
	i := Import{Module: string(r.sized()), Name: string(r.sized()), Function: r.byte() == 0}
	if r.err != nil {
		return
	}
	if err := m.allow(i); err != nil {
		r.fail(err)
	} else if r.uint(); !i.Function {
		r.failf("it imports %q from %q, which is not a function", i.Name, i.Module)
	}
}

func checkLimits(r *reader, table bool) {
	if table && r.byte() != 0x70 {
		r.failf("its table does not hold functions")
	}
	flags := r.byte()
	if flags > 1 || r.uint() > maxTable {
		r.failf("its memory or table is shared, 64-bit or too large")
	}
	if flags == 1 {
		r.uint()
	}
}

func segment(r *reader) {
	if r.uint() != 0 {
		r.failf("it has a passive segment; build it without threads")
	}
	r.constant()
}

func (m *rewriter) addGlobals(r *reader) []byte {
	m.globals = r.count()
	if m.globals > maxGlobals {
		r.failf("it has over %d globals", maxGlobals)
		return nil
	}
	out := append(appendUint(nil, m.globals+2), r.rest...)
	for i := range m.globals {
		if r.valueType(); r.byte() != 0 {
			m.mutable = append(m.mutable, i)
		}
		r.constant()
	}
	return append(out, typeI64, 1, opI64Const, 0, opEnd, typeI32, 1, opI32Const, 0, opEnd)
}

func (m *rewriter) addExports(r *reader) []byte {
	const kindGlobal = 3
	n := r.count()
	out := append(appendUint(nil, n+uint32(len(m.mutable))+1), r.rest...)
	for i := uint32(0); i < n && r.err == nil; i++ {
		r.sized()
		r.byte()
		r.uint()
	}
	export := func(name string, global uint32) {
		out = appendUint(append(appendSized(out, []byte(name)), kindGlobal), global)
	}
	for _, i := range m.mutable {
		name := "gantry.global." + strconv.Itoa(int(i))
		m.Globals = append(m.Globals, name)
		export(name, i)
	}
	export(Fuel, m.globals+fuelGlobal)
	return out
}

func (m *rewriter) rewriteCode(r *reader) []byte {
	n := r.count()
	out := slices.Grow(appendUint(nil, n), len(r.rest)+len(r.rest)/8)
	var scratch []byte
	for i := uint32(0); i < n && r.err == nil; i++ {
		body := reader{rest: r.sized()}
		if scratch = m.function(scratch[:0], &body); body.err != nil {
			r.fail(body.err)
		}
		out = appendSized(out, scratch)
	}
	return out
}
