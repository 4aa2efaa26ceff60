package editor

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Edit is one change to a draft. Op says which of the other fields count; docs/http.md describes them.
type Edit struct {
	Op   string `json:"op"`
	ID   string `json:"id"`   // the part that is changed
	Part string `json:"part"` // the catalogue's name for one that is added
	Joint
	Offset []float64      `json:"offset"`
	Turn   []float64      `json:"turn"`
	Values map[string]any `json:"values"`
	Name   *string        `json:"name"`
	Type   string         `json:"type"`
}

// ops are the edits that make a new version. Each returns the parts that it made or acted on.
var ops = map[string]func(*draft, *tree, *Edit) ([]string, error){
	"add":    (*draft).add,
	"attach": func(_ *draft, t *tree, e *Edit) ([]string, error) { return t.attach(e.ID, &e.Joint) },
	"move":   func(_ *draft, t *tree, e *Edit) ([]string, error) { return t.move(e.ID, e.Offset, e.Turn) },
	"remove": func(_ *draft, t *tree, e *Edit) ([]string, error) { return []string{}, t.remove(e.ID) },
	"set":    func(_ *draft, t *tree, e *Edit) ([]string, error) { return t.set(e.ID, e.Values) },
	"craft":  func(_ *draft, t *tree, e *Edit) ([]string, error) { return []string{}, t.describe(e.Name, e.Type) },
}

func (d *draft) apply(e *Edit) error {
	switch {
	case e.Op == "undo":
		return d.travel(-1)
	case e.Op == "redo":
		return d.travel(1)
	case ops[e.Op] == nil:
		return fmt.Errorf("op is %s, undo or redo, not %q", strings.Join(slices.Sorted(maps.Keys(ops)), ", "), e.Op)
	}
	t := newTree(d.blueprint())
	changed, err := ops[e.Op](d, t, e)
	if err == nil {
		err = d.commit(&t.Blueprint)
	}
	if err == nil {
		d.sheet.Changed = changed
	}
	return err
}

func (d *draft) add(t *tree, e *Edit) ([]string, error) {
	def, err := d.catalog.Part(e.Part)
	if err != nil {
		return nil, err
	}
	p := def.Fit(part.Placement{Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Stage: t.stageFor(def)})
	places, err := t.places(&p, &e.Joint, nil)
	if err != nil {
		return nil, err
	}
	if p.ID = stemOf(def); len(places) > 1 || t.part(p.ID) != nil {
		p.ID = t.namer().like(p.ID)
	}
	return t.graft([]part.Placement{p}, places)
}

// attach moves a part and all that hangs from it to a new joint. Its twins become copies of it.
func (t *tree) attach(id string, j *Joint) ([]string, error) {
	p, err := t.find(id)
	if err != nil {
		return nil, err
	}
	if p.ParentID == "" {
		return nil, fmt.Errorf("%q is the root: everything else is attached to it", id)
	}
	own, all := t.below(id), t.below(t.family(id)...)
	if all[j.Parent] {
		return nil, fmt.Errorf("%q cannot be attached to %q, which moves with it", id, j.Parent)
	}
	branch := slices.DeleteFunc(slices.Clone(t.Parts), func(q part.Placement) bool { return !own[q.ID] })
	var busy []string
	for _, child := range t.children[id] {
		busy = append(busy, t.part(child).ParentNode)
	}
	t.cut(all)
	places, err := t.places(&branch[0], j, busy)
	if err != nil {
		return nil, err
	}
	return t.graft(branch, places)
}

func (t *tree) remove(id string) error {
	p, err := t.find(id)
	if err != nil {
		return err
	}
	if p.ParentID == "" {
		return fmt.Errorf("%q is the root, and a craft needs one; discard the draft instead", id)
	}
	t.cut(t.below(t.family(id)...))
	return nil
}

// move turns a part about its joint, then shifts it. Each twin does the same in its own frame.
func (t *tree) move(id string, offset, turn []float64) ([]string, error) {
	p, err := t.find(id)
	if err != nil {
		return nil, err
	}
	shift, err := vector("offset", offset, maxReach)
	if err != nil {
		return nil, err
	}
	angles, err := vector("turn", turn, 360)
	if err != nil {
		return nil, err
	}
	rot := geom.Euler(angles.Z*geom.Degree, angles.Y*geom.Degree, angles.X*geom.Degree)
	pivot := p.Point(p.Def.Surface.Pos)
	if n := part.FindNode(p.AttachNodes(), p.Node); p.Node != "" && n != nil {
		pivot = p.Point(n.Pos)
	} else if p.ParentID == "" {
		pivot = p.Pos
	}
	motion := unmirrored(geom.Pose{Pos: pivot.Add(shift).Sub(rot.Rotate(pivot)), Rot: rot})
	own := frameOf(p).inverse().mul(motion).mul(frameOf(p))

	family, motions := t.family(id), map[string]frame{}
	for _, id := range family {
		f := frameOf(t.part(id))
		motions[id] = f.mul(own).mul(f.inverse())
	}
	for i := range t.Parts {
		q := &t.Parts[i]
		if inherited, ok := motions[q.ParentID]; ok {
			motions[q.ID] = inherited
		}
		if m, ok := motions[q.ID]; ok {
			m.mul(frameOf(q)).place(q)
		}
	}
	return family, nil
}

// maxReach bounds one offset, or a height on a parent, in m.
const maxReach = 1000

func vector(name string, v []float64, limit float64) (geom.Vec, error) {
	if v == nil {
		return geom.Vec{}, nil
	}
	if len(v) != 3 || slices.ContainsFunc(v, func(x float64) bool { return !(math.Abs(x) <= limit) }) {
		return geom.Vec{}, fmt.Errorf("%s is three numbers, each within ±%g", name, limit)
	}
	return geom.V(v[0], v[1], v[2]), nil
}

func (t *tree) describe(name *string, kind string) error {
	if name != nil {
		t.Name = strings.TrimSpace(*name)
		// A craft file has no escapes, so these would not read back.
		if t.Name == "" || len(t.Name) > maxName || strings.ContainsFunc(t.Name, unicode.IsControl) ||
			strings.ContainsAny(t.Name, "{}") || strings.Contains(t.Name, "//") {
			return fmt.Errorf("a name is one line of 1 to %d bytes, without braces or //", maxName)
		}
	}
	switch kind {
	case "":
	case "rocket", "aircraft":
		t.Hangar = kind == "aircraft"
	default:
		return errors.New("type is rocket (it stands on its tail) or aircraft (it lies level)")
	}
	return nil
}
