package part

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

type breakage struct {
	joint   *Part
	impulse float64 // N·s
}

// Break has a joint, named by its child side, part at the next Separate, with an impulse in N·s
// that pushes the two sides apart.
func (a *Assembly) Break(joint *Part, impulse float64) {
	a.breaks = append(a.breaks, breakage{joint, impulse})
}

// Destroy has the part vanish at the next Separate.
func (p *Part) Destroy() {
	if a := p.Assembly; !slices.Contains(a.doomed, p) {
		a.doomed = append(a.doomed, p)
	}
}

// TakeControl makes the part its assembly's reference. The frame follows at the next Separate.
func (p *Part) TakeControl() {
	if a := p.Assembly; a.Reference != p {
		a.home, a.Reference, a.reshaped = cmp.Or(a.homePart(), a.Reference), p, true
	}
}

func (a *Assembly) homePart() *Part {
	if a.home != nil && a.home.Assembly == a {
		return a.home
	}
	return nil
}

// Home is the frame that the assembly had before a part took control. A module that goes by the
// vessel's nose or belly uses these axes, so that it stays where it is.
func (a *Assembly) Home() geom.Pose {
	if p := a.homePart(); p != nil {
		return geom.Pose{Pos: p.Pos, Rot: p.Rot}
	}
	return geom.Pose{Rot: geom.Identity()}
}

// Shed drops the mass that modules add to the part. The assembly's follows at the next Separate.
func (p *Part) Shed() { p.ExtraMass, p.Assembly.reshaped = min(0, p.ExtraMass), true }

// Breaking reports whether Separate has work to do.
func (a *Assembly) Breaking() bool { return len(a.breaks)+len(a.doomed) > 0 || a.reshaped }

// Piece is one of the assemblies that another fell into. Its vectors are in the old frame.
type Piece struct {
	*Assembly
	Frame   geom.Pose // its own frame
	Impulse geom.Vec  // N·s from decouplers
	Twist   geom.Vec  // their moment about the old origin, N·m·s
}

// Separate breaks the joints and destroys the parts that are waiting, and returns what is left.
// The first piece is a itself, which keeps its reference part, or else its heaviest commanded piece.
// If nothing is left, a has no parts and there are no pieces.
func (a *Assembly) Separate() []Piece {
	type kick struct {
		part        *Part
		impulse, at geom.Vec
	}
	var kicks []kick
	for _, b := range a.breaks {
		if p := b.joint; p.Parent != nil {
			at, outward := p.Joint()
			kicks = append(kicks, kick{p, outward.Scale(b.impulse), at}, kick{p.Parent, outward.Scale(-b.impulse), at})
			p.detach()
		}
	}
	for _, p := range a.doomed {
		p.detach()
		for len(p.Children) > 0 {
			p.Children[0].detach()
		}
		p.close()
	}
	a.breaks, a.doomed, a.reshaped = nil, nil, false

	pieces := a.regroup()
	a.home = a.homePart() // once it has left, docking again must not bring it back
	index := map[*Assembly]*Piece{}
	for i := range pieces {
		piece := &pieces[i]
		index[piece.Assembly] = piece
		for _, p := range piece.Parts {
			if p.Target != nil && p.Target.Assembly != p.Assembly {
				p.Target, p.TargetID = nil, ""
			}
		}
		piece.chooseReference()
		piece.Frame = piece.rebase()
		piece.arrange()
	}
	for _, k := range kicks {
		if piece := index[k.part.Assembly]; piece != nil {
			piece.Impulse, piece.Twist = piece.Impulse.Add(k.impulse), piece.Twist.Add(k.at.Cross(k.impulse))
		}
	}
	return pieces
}

func (p *Part) detach() {
	if p.Parent != nil {
		p.Parent.Children = slices.DeleteFunc(p.Parent.Children, func(c *Part) bool { return c == p })
		p.Parent, p.ParentID, p.Node, p.ParentNode, p.Reversed = nil, "", "", "", false
	}
}

// regroup gives each tree of surviving parts an assembly, keeping the parts' order.
func (a *Assembly) regroup() []Piece {
	parts := slices.DeleteFunc(slices.Clone(a.Parts), func(p *Part) bool { return p.Assembly == nil })
	var roots []*Part
	main, best := 0, -1.0
	for _, p := range parts {
		if p.Parent == nil {
			if claim := a.claim(p); claim > best {
				main, best = len(roots), claim
			}
			roots = append(roots, p)
		}
	}
	if a.Parts = nil; roots == nil {
		empty := Wreckage(a.Name)
		a.layout, a.Stage, a.Reference = empty.layout, 0, nil
		return nil
	}
	pieces := []Piece{{Assembly: a}}
	for _, root := range slices.Delete(roots, main, main+1) {
		other := &Assembly{Name: a.Name, Stage: a.Stage, Flight: Flight{Input: a.Flight.Input}}
		root.walk(func(p, _ *Part) { p.Assembly = other })
		pieces = append(pieces, Piece{Assembly: other})
	}
	for _, p := range parts {
		p.Assembly.Parts = append(p.Assembly.Parts, p)
	}
	return pieces
}

// claim ranks a tree's right to go on as the old assembly.
func (a *Assembly) claim(root *Part) float64 {
	var mass, rank float64
	root.walk(func(p, _ *Part) {
		mass += p.Mass()
		if p == a.Reference {
			rank = 2
		} else if roles[Commander](p) != nil {
			rank = max(rank, 1)
		}
	})
	return rank + mass/(mass+1000)
}

// Wreck has every part destroyed at the next Separate, and logs why.
func (a *Assembly) Wreck(why string) {
	a.doomed = slices.Clone(a.Parts)
	a.Notes = append(a.Notes, Note{Text: a.Name + " is taken out: " + why})
}

// Wreckage returns an assembly with no parts, as is left when the last is destroyed.
func Wreckage(name string) *Assembly {
	return &Assembly{Name: name, layout: layout{SASLevel: -1, nextStage: -1}}
}
