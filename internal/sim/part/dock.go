package part

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Dock is a free docking port. Its vectors are in the assembly's frame.
type Dock struct {
	Part    *Part
	Node    string // the attach node that the joint will use
	Types   []string
	At, Out geom.Vec
	Range   float64 // m within which it captures
	Facing  float64 // the least cosine between its axis and the other's
	Shy     *bool   // it has just parted, and captures nothing until it has been out of range
	Speed   float64 // the most that they may move against each other, m/s
}

// Fits reports whether two ports are of one type.
func (d *Dock) Fits(other *Dock) bool {
	return slices.ContainsFunc(d.Types, func(t string) bool { return slices.Contains(other.Types, t) })
}

// Absorb joins another assembly to this one, port to port. frame is the other's frame as seen from
// this one's. The other is left with no parts.
func (a *Assembly) Absorb(mine, theirs *Dock, frame geom.Pose) {
	guest := theirs.Part.Assembly
	theirs.Part.becomeRoot()
	port := theirs.Part
	port.Parent, port.ParentID, port.Node, port.ParentNode = mine.Part, mine.Part.ID, theirs.Node, mine.Node
	stage := max(a.Stage, guest.Stage)
	for _, side := range []*Assembly{a, guest} {
		for _, p := range side.Parts {
			if p.Stage >= side.Stage {
				p.Stage = min(MaxStage, stage) // it has fired, and must not again
			}
		}
	}
	for _, p := range guest.Parts {
		pose := frame.Mul(geom.Pose{Pos: p.Pos, Rot: p.Rot})
		p.Assembly, p.Pos, p.Rot = a, pose.Pos, pose.Rot
	}
	a.Parts, a.Stage = append(a.Parts, guest.Parts...), stage
	// Children stay in the order of the parts, as they are when a snapshot is restored.
	for _, p := range a.Parts {
		p.Children = nil
	}
	for _, p := range a.Parts {
		if p.Parent != nil {
			p.Parent.Children = append(p.Parent.Children, p)
		}
	}
	*guest = *Wreckage(guest.Name)
	a.arrange()
}

// becomeRoot turns round every joint between p and the root.
func (p *Part) becomeRoot() {
	var path []*Part
	for q := p; q.Parent != nil; q = q.Parent {
		path = append(path, q)
	}
	for _, child := range slices.Backward(path) {
		old := child.Parent
		old.Parent, old.ParentID, old.Node, old.ParentNode = child, child.ID, child.ParentNode, child.Node
		old.Reversed = child.Node == "" && !child.Reversed
		child.Parent, child.ParentID, child.Node, child.ParentNode, child.Reversed = nil, "", "", "", false
	}
}
