// Package model knows what each thing in a visual channel looks like: a vessel by its figure, any
// other model by ModelMap.ini, and an effect by ClientMap.ini.
package model

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
)

var (
	//go:embed maps/ModelMap.ini
	builtInModels []byte
	//go:embed maps/ClientMap.ini
	builtInEffects []byte
)

// The causes of faults.
const (
	FaultMap    = "map"    // a map file, or one line of it, cannot be read
	FaultModel  = "model"  // a model file or a figure cannot be drawn
	FaultType   = "type"   // no map has a model for a type
	FaultEffect = "effect" // no map has an effect of that index
)

// Limits of a library.
const (
	maxTypes   = 1 << 16   // remembered; past this, all are looked up afresh
	maxWaiting = 256       // models in the loader's queue; others ask again in the next frame
	maxMemory  = 512 << 20 // bytes of meshes, as they are sent
)

// Library is safe for any goroutine. No call waits for a file.
type Library struct {
	Problems []error // with the maps, when they were read

	fault         func(cause, detail string)
	root          *os.Root // nil with no folder
	own, fallback []rule
	effects       []effect
	jobs          chan func()
	stop          context.CancelFunc
	loader        sync.WaitGroup

	mu      sync.Mutex
	types   map[ig.Type]choice
	sources map[source]*slot
	memory  int
	figures
}

// slot is a look that may still be loading. The library's lock guards it.
type slot struct {
	look  *Look // nil until it is ready, and for good if it cannot be made
	begun bool
	bytes int
}

// choice is what a type is drawn with: the model in the folder's map, or while that lacks, a stand-in.
type choice struct{ own, standIn *source }

var marker = source{name: "marker", scale: 1}

// Open reads the maps in a folder, which may be "" for the built-in ones alone. Whatever is wrong
// goes to fault, now or later, and is then done without. fault must not call the library.
func Open(dir string, fault func(cause, detail string)) *Library {
	l := &Library{fault: fault, jobs: make(chan func(), maxWaiting), types: map[ig.Type]choice{}, sources: map[source]*slot{}, figures: newFigures()}
	if dir != "" {
		l.Problems = l.readMaps(dir)
		for _, err := range l.Problems {
			fault(FaultMap, err.Error())
		}
	}
	l.fallback, _ = readModelMap("", builtInModels) // a test proves both sound
	effects, _ := readClientMap("", builtInEffects)
	l.effects = append(l.effects, effects[min(len(effects), len(l.effects)):]...)
	ctx, stop := context.WithCancel(context.Background())
	l.stop = stop
	l.loader.Go(func() {
		for ctx.Err() == nil {
			select {
			case job := <-l.jobs:
				job()
			case <-ctx.Done():
			}
		}
	})
	return l
}

func (l *Library) readMaps(dir string) (problems []error) {
	var err error
	if l.root, err = os.OpenRoot(dir); err != nil {
		return []error{fmt.Errorf("the folder of models: %w", err)}
	}
	found := false
	first := func(names ...string) (string, []byte) {
		for _, name := range names {
			if data, err := readFile(l.root, name, maxMapBytes); !errors.Is(err, fs.ErrNotExist) {
				if found = true; err != nil {
					problems = append(problems, err)
				}
				return name, data
			}
		}
		return "", nil
	}
	var ofModels, ofEffects []error
	l.own, ofModels = readModelMap(first("ModelMap.ini"))
	l.effects, ofEffects = readClientMap(first("ClientMap.ini", "Effects/ClientMap.ini"))
	if !found {
		return []error{fmt.Errorf("%s has no ModelMap.ini and no ClientMap.ini", dir)}
	}
	for _, r := range l.own { // so that a slip is seen now, and not when its entity turns up
		if r.isFile() {
			if _, err := find(l.root, r.name); err != nil {
				ofModels = append(ofModels, fmt.Errorf("ModelMap.ini:%d: %w", r.line, err))
			}
		}
	}
	return append(append(problems, ofModels...), ofEffects...)
}

// Close waits for the model that is being loaded, if any.
func (l *Library) Close() {
	l.stop()
	l.loader.Wait()
	if l.root != nil {
		_ = l.root.Close() // it was only read
	}
}

// Effects is the table of effects, as JSON for the page.
func (l *Library) Effects() []byte {
	data, _ := json.Marshal(l.effects) // its numbers are finite
	return data
}

// HasEffect reports whether an index is in the table, and counts a fault if it is not.
func (l *Library) HasEffect(index int) bool {
	ok := index >= 0 && index < len(l.effects)
	if !ok {
		l.fault(FaultEffect, fmt.Sprintf("there is no effect %d: ClientMap.ini has 0 to %d", index, len(l.effects)-1))
	}
	return ok
}

// Look returns the same pointer for as long as a model looks the same. While its own shape is
// being made, or if that fails, it is the stand-in for its type.
func (l *Library) Look(m *ig.Model) *Look {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.Figure != nil {
		if look := l.figure(m.Figure); look != nil {
			return look
		}
	}
	c := l.choose(m.Type)
	if c.own != nil {
		if look := l.source(c.own); look != nil {
			return look
		}
	}
	return l.source(c.standIn)
}

func (l *Library) choose(t ig.Type) choice {
	c, ok := l.types[t]
	if ok {
		return c
	}
	if r := match(l.own, t); r != nil {
		c.own = &r.source
	}
	if r := match(l.fallback, t); r != nil {
		c.standIn = &r.source
	} else if c.standIn = &marker; c.own == nil {
		name := t.String()
		if t.Kind == cigiKind {
			name = fmt.Sprint("cigi ", t.Country)
		}
		l.fault(FaultType, fmt.Sprintf("ModelMap.ini has no model for %s, so it is drawn as a marker", name))
	}
	if len(l.types) == maxTypes {
		clear(l.types)
	}
	l.types[t] = c
	return c
}

// source returns a map's model, or nil.
func (l *Library) source(s *source) *Look {
	at := l.sources[*s]
	if at == nil {
		at = &slot{}
		l.sources[*s] = at
	}
	switch {
	case at.begun:
	case s.isFile():
		l.later(at, s.name, func() (*mesh.Mesh, error) { return load(l.root, *s) })
	default:
		b := mesh.New(16)
		shape.StandIn(b.In(s.frame()), s.name)
		at.look, at.begun = newLook(b.Done()), true
	}
	return at.look
}

// later has the loader fill a slot, if it has room in its queue.
func (l *Library) later(at *slot, name string, build func() (*mesh.Mesh, error)) {
	select {
	case l.jobs <- func() {
		m, err := build()
		var look *Look
		if m != nil {
			look = newLook(m)
			m.Prepare()
			look.Bytes()
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.fill(at, name, look, err)
	}:
		at.begun = true
	default:
	}
}

func (l *Library) fill(at *slot, name string, look *Look, err error) {
	if err != nil {
		l.fault(FaultModel, fmt.Sprintf("%s: %v", name, err))
	}
	if at.begun = true; look == nil {
		return
	}
	if l.memory+look.weight() > maxMemory {
		l.fault(FaultModel, fmt.Sprintf("%s: the models in use are over the limit of %d MiB", name, maxMemory>>20))
		return
	}
	at.look, at.bytes = look, look.weight()
	l.memory += at.bytes
}
