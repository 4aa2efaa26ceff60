package gamedata

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// savedPart is a PART of a save. Its references to parts are indices in its vessel.
type savedPart struct {
	Name     string    `cfg:"name,required"`
	Parent   int       `cfg:"parent"`
	Pos      geom.Vec  `cfg:"position"`
	Rot      geom.Quat `cfg:"rotation"`
	Mirror   geom.Vec  `cfg:"mirror"`
	Stage    int       `cfg:"istg" range:"-1,999"`
	Priority int       `cfg:"resPri" range:"-1000000,1000000"`
	Twins    []int     `cfg:"sym"`

	node   *cfg.Node
	joints map[int]string // its own node's id, by the part joined there
}

// craft reads a VESSEL's parts.
func (r *saveReader) craft(n *cfg.Node, name string) (*part.Blueprint, error) {
	nodes := n.Children("PART")
	if len(nodes) == 0 || len(nodes) > part.MaxParts {
		return nil, cfg.Errorf(n.Pos, "a vessel needs from 1 to %d PART nodes; this has %d", part.MaxParts, len(nodes))
	}
	b := &part.Blueprint{Name: name, Hangar: n.Get("type") == "Plane", Source: n.Pos, Parts: make([]part.Placement, len(nodes))}
	parts := make([]savedPart, len(nodes))
	for i, node := range nodes {
		parts[i] = savedPart{Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Stage: -1, node: node}
		if err := cfg.Unmarshal(node, &parts[i]); err != nil {
			return nil, err
		}
		if err := r.placePart(&b.Parts[i], &parts[i]); err != nil {
			return nil, err
		}
	}
	if err := joinSaved(b, parts); err != nil {
		return nil, err
	}
	r.outfitAll(b, func(i int) bool { return !nodes[i].Has("modMass") && nodes[i].Has("mass") })
	if _, err := proven(b); err == nil {
		return b, nil
	}
	for i := range b.Parts {
		r.dropBadModules(&b.Parts[i])
	}
	return proven(b)
}

func (r *saveReader) placePart(p *part.Placement, s *savedPart) error {
	n := s.node
	name := s.Name
	if strings.HasPrefix(name, "kerbalEVA") { // the kerbal's own name follows
		name, _, _ = strings.Cut(name, " (")
	}
	mass := geom.Clamp(1000*numberOr(n, "mass", 0), 0, 1e15)
	def, err := r.def(name, mass, n.Pos)
	if err != nil {
		return err
	}
	id := n.Get("uid")
	if !signal.ValidID(id) || len(id) > 48 {
		id = "part"
	}
	sign := func(x float64) float64 { return math.Copysign(1, x) }
	*p = part.Placement{
		ID: unused(r.partIDs, id), Def: def, Pos: part.FromGame(s.Pos), Rot: part.RotationFromGame(s.Rot),
		Mirror: geom.V(sign(s.Mirror.Y), sign(s.Mirror.X), sign(s.Mirror.Z)), Stage: s.Stage, Priority: s.Priority,
		ExtraMass: max(-def.Mass, 1000*numberOr(n, "modMass", 0)), ExtraCost: numberOr(n, "modCost", 0), Saved: r.state(n), Source: n.Pos,
		Temperature: geom.Clamp(numberOr(n, "temp", 0), 0, 1e9), Skin: geom.Clamp(numberOr(n, "tempExt", 0), 0, 1e9),
	}
	if placeholder := r.placeholders[name] != nil; placeholder || !n.Has("modMass") && n.Has("mass") {
		p.ExtraMass = mass - def.Mass
	}
	s.joints = map[int]string{}
	for _, text := range n.All("attN") {
		if fields := strings.Split(text, ","); len(fields) > 1 {
			if to, err := strconv.Atoi(strings.TrimSpace(fields[1])); err == nil {
				s.joints[to] = strings.TrimSpace(fields[0])
			}
		}
	}
	return nil
}

// def finds a part, or else makes a placeholder as heavy as the first of its name.
func (r *saveReader) def(name string, mass float64, pos cfg.Pos) (*part.Def, error) {
	if def := r.placeholders[name]; def != nil {
		return def, nil
	}
	if r.parts[craftName(name)] != nil {
		def, err := r.Part(name)
		if err == nil {
			return def, nil
		}
		r.warn(cfg.Pos{}, "broken-part", "%v; the part %q is replaced by a placeholder", err, name)
	}
	n := &cfg.Node{Name: "PART", Pos: pos}
	n.Add("name", name)
	n.Add("title", name+" (placeholder)")
	n.Add("mass", cfg.FormatFloat(mass/1000))
	n.Add("maxTemp", "1e9") // the real part's is not known, and it may have been saved hot
	def, err := part.LoadDef(n, r.Library)
	if err == nil {
		r.placeholders[name] = def
	}
	return def, err
}

// state is a part's RESOURCE and MODULE nodes. The game leaves amounts that are a little below 0, or NaN.
func (r *saveReader) state(n *cfg.Node) *cfg.Node {
	saved := &cfg.Node{Pos: n.Pos, Nodes: n.Children("MODULE")}
	for _, tank := range n.Children("RESOURCE") {
		name := tank.Get("name")
		if r.Library.Resources[name] == nil {
			def := &cfg.Node{Name: "RESOURCE_DEFINITION", Values: []cfg.Value{{Key: "name", Text: name}, {Key: "density", Text: "0"}}, Pos: tank.Pos}
			if name == "" || r.Library.Load(def) != nil {
				continue
			}
			r.weightless, r.brought = append(r.weightless, name), append(r.brought, def)
		}
		tank = tank.Clone()
		for _, key := range []string{"amount", "maxAmount"} {
			if tank.Has(key) {
				tank.Set(key, cfg.FormatFloat(geom.Clamp(numberOr(tank, key, 0), 0, 1e15)))
			}
		}
		saved.Nodes = append(saved.Nodes, tank)
	}
	return saved
}

// joinSaved turns indices into ids. The root is its own parent.
func joinSaved(b *part.Blueprint, parts []savedPart) error {
	byCraftID := map[string][]int{} // docked copies of one craft repeat these
	for i := range parts {
		id := parts[i].node.Get("cid")
		byCraftID[id] = append(byCraftID[id], i)
	}
	for i := range parts {
		s, p := &parts[i], &b.Parts[i]
		if s.Parent < 0 || s.Parent >= len(parts) {
			return cfg.Errorf(s.node.At("parent"), "parent is %d, but the vessel has %d parts", s.Parent, len(parts))
		}
		if s.Parent != i {
			p.ParentID, p.Node, p.ParentNode = b.Parts[s.Parent].ID, s.joints[s.Parent], parts[s.Parent].joints[i]
			_, on, _ := strings.Cut(parts[s.Parent].node.Get("srfN"), ",")
			on, _, _ = strings.Cut(on, ",")
			p.Reversed = p.Node == "" && strings.TrimSpace(on) == strconv.Itoa(i)
		}
		for _, twin := range s.Twins {
			if twin >= 0 && twin < len(parts) && twin != i {
				p.Symmetry = append(p.Symmetry, b.Parts[twin].ID)
			}
		}
		if target := s.node.Child("PARTDATA").Get("tgt"); target != "" && byCraftID[target] != nil {
			away := func(k int) float64 { return parts[k].Pos.Sub(s.Pos).Len() }
			p.TargetID = b.Parts[slices.MinFunc(byCraftID[target], func(j, k int) int { return cmp.Compare(away(j), away(k)) })].ID
		}
	}
	return nil
}

// dropBadModules forgets the saved state of each module that does not load with it.
func (r *saveReader) dropBadModules(p *part.Placement) {
	for i, m := range p.Saved.Nodes {
		if m.Name != "MODULE" || !r.Library.Simulates(m.Get("name")) {
			continue
		}
		alone := p.Def.Fit(part.Placement{ID: p.ID, Rot: geom.Identity(), Mirror: geom.V(1, 1, 1)})
		alone.Saved = &cfg.Node{Nodes: []*cfg.Node{m}}
		if _, err := proven(&part.Blueprint{Parts: []part.Placement{alone}}); err != nil {
			r.warn(cfg.Pos{}, "bad-state", "%v; this %s starts afresh", err, m.Get("name"))
			p.Saved.Nodes[i] = &cfg.Node{Name: m.Name, Values: []cfg.Value{{Key: "name", Text: m.Get("name")}}}
		}
	}
}

// listMissing goes first among the warnings, so that it is always shown.
func (r *saveReader) listMissing(file string) {
	list := func(rule, what string, names []string) {
		if len(names) > maxListed {
			names = append(names[:maxListed], "and "+strconv.Itoa(len(names)-maxListed)+" more")
		}
		if len(names) > 0 {
			r.Warnings = slices.Insert(r.Warnings, 0, cfg.Warning{Pos: cfg.Pos{File: file}, Rule: rule, Msg: what + "; load their mods with --gamedata: " + strings.Join(names, ", ")})
		}
	}
	slices.Sort(r.weightless)
	list("unknown-resource", "these resources are not defined, so they weigh nothing", r.weightless)
	list("placeholder", "these parts are not installed, so each is a placeholder of its saved mass, which does nothing", slices.Sorted(maps.Keys(r.placeholders)))
}
