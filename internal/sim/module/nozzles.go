package module

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// nozzles are where an engine's exhaust leaves. They share its thrust equally.
type nozzles struct {
	each  []part.Transform
	at    geom.Vec // their mean position
	share float64
}

// findNozzles defaults to one at the foot of the part, pushing towards its nose.
func findNozzles(p *part.Part, name string) nozzles {
	foot := geom.V(p.Shape.Center.X-p.Shape.Size.X/2, 0, 0)
	n := nozzles{each: p.Transforms(name, part.Transform{Pos: foot, Forward: geom.V(-1, 0, 0)})}
	for _, t := range n.each {
		n.at = n.at.Along(t.Pos, 1/float64(len(n.each)))
	}
	n.share = 1 / float64(len(n.each))
	return n
}

// fire applies a thrust in N, bent by the part's gimbal.
func (n *nozzles) fire(p *part.Part, thrust float64) {
	each, swing := thrust*n.share, p.Swing()
	for i := range n.each {
		t := &n.each[i]
		dir := swing.Deflection.Sub(t.Forward)
		p.AddForce(dir.Scale(each/dir.Len()), t.Pos)
	}
	f := p.Flight()
	f.Thrust += thrust
	f.Authority = f.Authority.Along(swing.Leverage, thrust)
}

// exhaust lets a gimbal find the nozzles of any kind of engine.
func (n *nozzles) exhaust() *nozzles { return n }

func (n *nozzles) arrows(p *part.Part, thrust float64) (arrows []part.Arrow) {
	for _, t := range n.each {
		if thrust > 0 {
			arrows = append(arrows, part.Arrow{Kind: "thrust", At: t.Pos, Force: p.Swing().Deflection.Sub(t.Forward).Unit().Scale(thrust / float64(len(n.each)))})
		}
	}
	return arrows
}
