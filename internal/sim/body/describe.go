package body

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// MaxDescription is the most bytes that a body's description may have.
const MaxDescription = 8000

// describedLevels is the most rows of an atmosphere that a description carries.
const describedLevels = 24

// ErrNoMap says that a description names a height map that is not at hand.
var ErrNoMap = errors.New("the height map is not here")

// Describe returns ConfigNode text from which FromDescription makes the same ground, shape, spin and
// look on another machine. The air is thinned to a few levels, and the orbit is left out. It fails
// only if the text would pass MaxDescription, which takes about 30 sites.
func (b *Body) Describe() (string, error) {
	short := *b
	short.ParentName, short.Orbit, short.SOI = "", nil, 0
	if a := b.Air; a != nil {
		short.Air = &Atmosphere{Depth: a.Depth, GasConstant: a.GasConstant, Gamma: a.Gamma, Oxygen: a.Oxygen, GeopotentialRadius: a.GeopotentialRadius}
		count := min(len(a.Levels), describedLevels)
		for i := range count {
			short.Air.Levels = append(short.Air.Levels, a.Levels[i*(len(a.Levels)-1)/(count-1)])
		}
	}
	if b.Relief != nil {
		relief := *b.Relief
		relief.Maps, short.Relief = slices.Clone(relief.Maps), &relief
		for i := range relief.Maps {
			relief.Maps[i].Data = nil
		}
	}
	root := new(cfg.Node)
	if err := cfg.Marshal(root.AddNode("BODY"), &short); err != nil {
		return "", err
	}
	text := bytes.ReplaceAll(bytes.ReplaceAll(root.Append(nil), []byte("\t"), nil), []byte(" = "), []byte("="))
	if len(text) > MaxDescription {
		return "", fmt.Errorf("%s takes %d bytes to describe to a visual channel, and the limit is %d; give it fewer sites", b.Name, len(text), MaxDescription)
	}
	return string(text), nil
}

// FromDescription is the inverse of Describe. The text need not be trusted, and no file is opened.
// A height map is looked for among own, which may be nil; if it is not there, the error is ErrNoMap
// and the body is returned too, with the ground that it has without the map.
func FromDescription(text string, own []*Body) (*Body, error) {
	if len(text) > MaxDescription {
		return nil, fmt.Errorf("a body's description has %d bytes, and the limit is %d", len(text), MaxDescription)
	}
	root, _, err := cfg.Parse("description", []byte(text))
	if err != nil {
		return nil, err
	}
	n := root.Child("BODY")
	if n == nil {
		return nil, errors.New("a body's description needs a BODY node")
	}
	b := new(Body)
	if err := cfg.Unmarshal(n, b); err != nil {
		return nil, err
	}
	b.ParentName, b.Orbit = "", nil
	missing := b.borrowMaps(own)
	if err := new(System).add(b); err != nil {
		return nil, err
	}
	return b, missing
}

// borrowMaps finds each of b's height maps among other bodies, and drops those that it cannot.
func (b *Body) borrowMaps(own []*Body) (missing error) {
	if b.Relief == nil {
		return nil
	}
	var found []terrain.Map
	for _, m := range b.Relief.Maps {
		if slices.ContainsFunc(own, func(o *Body) bool { return m.Borrow(o.Terrain) }) {
			found = append(found, m)
		} else if missing == nil {
			missing = fmt.Errorf("%w: %s has %.80q, with the digest %.32q; start the channel with the host's scenario", ErrNoMap, b.Name, m.Name, m.Digest)
		}
	}
	b.Relief.Maps = found
	return missing
}
