package editor

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// frame is a pose that may be mirrored: a point is mirrored, then turned, then moved.
type frame struct {
	pos    geom.Vec
	rot    geom.Quat
	mirror geom.Vec
}

func unmirrored(p geom.Pose) frame { return frame{p.Pos, p.Rot, geom.V(1, 1, 1)} }

func frameOf(p *part.Placement) frame { return frame{p.Pos, p.Rot, p.Mirror} }

func (f frame) place(p *part.Placement) { p.Pos, p.Rot, p.Mirror = f.pos, f.rot, f.mirror }

func (f frame) point(v geom.Vec) geom.Vec { return f.pos.Add(f.rot.Rotate(v.Mul(f.mirror))) }

// reflect gives the rotation as seen in f's mirror. An axis of rotation flips with the handedness.
func (f frame) reflect(q geom.Quat) geom.Quat {
	axis := geom.V(q.X, q.Y, q.Z).Mul(f.mirror).Scale(f.mirror.X * f.mirror.Y * f.mirror.Z)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: q.W}
}

// mul places a frame given in f in the frame that f is given in.
func (f frame) mul(inner frame) frame {
	return frame{f.point(inner.pos), f.rot.Mul(f.reflect(inner.rot)).Unit(), f.mirror.Mul(inner.mirror)}
}

func (f frame) inverse() frame {
	back := frame{rot: f.reflect(f.rot.Inverse()), mirror: f.mirror}
	back.pos = back.point(f.pos).Neg()
	return back
}

// like reports whether two frames are the same to a millimetre and a milliradian.
func (f frame) like(g frame) bool {
	return f.mirror == g.mirror && f.pos.Sub(g.pos).Len() < 1e-3 && f.rot.Inverse().Mul(g.rot).RotationVector().Len() < 1e-3
}
