package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
)

// NodeIndex finds a node by id, or returns −1.
func (n *Navigation) NodeIndex(id int) int {
	return slices.IndexFunc(n.Nodes, func(node nav.Node) bool { return node.ID == id })
}

// PathAfter is the orbit that the burn with an index should leave.
func (v *Vessel) PathAfter(node int) nav.Path {
	n := &v.Nav.Nodes[node]
	return nav.Path{Body: cmp.Or(v.world.System.Find(n.Body), v.Body), Epoch: n.Time, State: n.After()}
}

// BurnLeft is the change of velocity that a node still needs. Only the first can have been begun.
func (v *Vessel) BurnLeft(node int) geom.Vec {
	n := &v.Nav.Nodes[node]
	if node > 0 || n.Body != v.Body.Name {
		return n.Burn()
	}
	return n.After().Vel.Sub(v.Path().At(n.Time).Vel)
}

// BurnTime is how long the burning engines need for a change of speed, in s; +Inf with none.
func (v *Vessel) BurnTime(deltaV float64) float64 {
	thrust, flow, pressure := 0.0, 0.0, v.Air.Pressure/body.StandardPressure
	for _, e := range v.Propulsors {
		if e.Burning() {
			thrust += e.FullThrust()
			if m, ok := e.(interface{ IspAt(float64) float64 }); ok && m.IspAt(pressure) > 0 {
				flow += e.FullThrust() / (m.IspAt(pressure) * body.StandardGravity)
			}
		}
	}
	if flow == 0 {
		return deltaV * v.Mass.Total / thrust
	}
	return v.Mass.Total / flow * -math.Expm1(-deltaV*flow/thrust)
}

// setNode adds a node or replaces the one with its id.
func (v *Vessel) setNode(node nav.Node) {
	n := v.navigate()
	if node.ID == 0 {
		n.LastNode++
		node.ID = n.LastNode
	}
	from := len(n.Nodes)
	if i := n.NodeIndex(node.ID); i >= 0 {
		from, n.Nodes = i, slices.Delete(n.Nodes, i, i+1)
	}
	at := 0
	for at < len(n.Nodes) && n.Nodes[at].Time <= node.Time {
		at++
	}
	n.Nodes = slices.Insert(n.Nodes, at, node)
	v.replan(min(from, at))
}

func (v *Vessel) removeNode(id int) {
	if i := v.Plan().NodeIndex(id); i >= 0 {
		v.Nav.Nodes = slices.Delete(v.Nav.Nodes, i, i+1)
		v.replan(i)
	}
}

// replan works out anew where the nodes from an index on begin.
func (v *Vessel) replan(from int) {
	for i := from; i < len(v.Nav.Nodes); i++ {
		path, n := v.Path(), &v.Nav.Nodes[i]
		if i > 0 {
			path = v.PathAfter(i - 1)
		}
		path = path.Follow(n.Time)
		n.Body, n.From = path.Body.Name, path.State
	}
}

// The largest time and speed that a node may have.
const (
	latestNode  = 1e12 // s
	hardestNode = 1e7  // m/s
)

// parseNode reads "TIME PROGRADE [NORMAL [RADIAL]]", after an id if it is to have one.
func parseNode(text string, withID bool) (n nav.Node, err error) {
	form, words := "TIME PROGRADE [NORMAL [RADIAL]]", strings.Fields(text)
	if withID {
		if form = "ID " + form; len(words) > 0 {
			n.ID, err = strconv.Atoi(words[0])
			words = words[1:]
		}
	}
	fields := []*float64{&n.Time, &n.Prograde, &n.Normal, &n.Radial}
	for i := 0; err == nil && i < min(len(words), len(fields)); i++ {
		*fields[i], err = strconv.ParseFloat(words[i], 64)
	}
	if err != nil || len(words) < 2 || len(words) > len(fields) {
		return n, fmt.Errorf("expected %s, in s and m/s, not %.80q", form, text)
	}
	if !(math.Abs(n.Time) <= latestNode && n.DeltaV() <= hardestNode) {
		return n, fmt.Errorf("a node's time is at most %g s, and its burn %g m/s", float64(latestNode), float64(hardestNode))
	}
	return n, nil
}
