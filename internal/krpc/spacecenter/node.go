package spacecenter

import (
	"cmp"
	"fmt"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
)

type nodeKey struct {
	owner string
	id    int
}

// node is a manoeuvre Node.
type node struct {
	nodeKey
	vessel *sim.Vessel
	index  int
	nav.Node
}

var errNodeGone = service.InvalidOperation("that manoeuvre node has been removed")

func findNode(c *service.Call, key nodeKey) (node, error) {
	v, err := findVessel(c, key.owner)
	if err != nil {
		return node{}, err
	}
	i := v.Plan().NodeIndex(key.id)
	if i < 0 {
		return node{}, errNodeGone
	}
	return node{key, v, i, v.Nav.Nodes[i]}, nil
}

// nodePlace is where a node's burn begins, about where its body is now.
func nodePlace(v *sim.Vessel, index int) nav.Path {
	return at(v.PathAfter(index).Body, v.Path().Epoch, v.Nav.Nodes[index].From)
}

func (n node) frame(kind string) frame {
	return frame{recipe: natural{basis: basis{kind: kind, vessel: n.owner, node: n.id}, turn: geom.Identity()}}
}

func burnText(n *nav.Node) (string, error) {
	return fmt.Sprint(n.Time, n.Prograde, n.Normal, n.Radial), finite(n.Time, n.Prograde, n.Normal, n.Radial)
}

func (s *center) addNodes() {
	s.control.Method("AddNode(ut, prograde=0, normal=0, radial=0)", "Plans a burn, in m/s, at a time.",
		func(c *service.Call, v controls, t float64, prograde, normal, radial float32) (node, error) {
			id := v.ID
			text, err := burnText(&nav.Node{Time: t, Prograde: float64(prograde), Normal: float64(normal), Radial: float64(radial)})
			if err == nil {
				err = set(c, id, "node.add", text)
			}
			if err == nil {
				v.Vessel, err = findVessel(c, id)
			}
			if err != nil {
				return node{}, err
			}
			return findNode(c, nodeKey{id, v.Plan().LastNode})
		})
	s.control.Get("Nodes", "The planned burns, in order of time.", func(v controls) (list []node) {
		for _, n := range v.Plan().Nodes {
			list = append(list, node{nodeKey: nodeKey{v.ID, n.ID}})
		}
		return list
	})
	s.control.Method("RemoveNodes()", "Removes them all.", func(c *service.Call, v controls) error { return set(c, v.ID, "node.clear", true) })

	class := service.NewClass(s.Service, "Node", "A planned burn.", func(n node) nodeKey { return n.nodeKey }, findNode)
	change := func(c *service.Call, n node) error {
		text, err := burnText(&n.Node)
		if err != nil {
			return err
		}
		return set(c, n.owner, "node.set", fmt.Sprint(n.id, " ", text))
	}
	field := func(name, doc string, at func(*nav.Node) *float64) {
		class.Prop(name, doc, func(n node) float64 { return *at(&n.Node) }, func(c *service.Call, n node, value float64) error {
			*at(&n.Node) = value
			return change(c, n)
		})
	}
	field("UT", "Its time.", func(n *nav.Node) *float64 { return &n.Time })
	field("Prograde", "In m/s.", func(n *nav.Node) *float64 { return &n.Prograde })
	field("Normal", "In m/s.", func(n *nav.Node) *float64 { return &n.Normal })
	field("Radial", "Outwards, in m/s.", func(n *nav.Node) *float64 { return &n.Radial })
	class.Prop("DeltaV", "The size of the burn as planned, in m/s.", func(n node) float64 { return n.DeltaV() }, func(c *service.Call, n node, size float64) error {
		burn := geom.V(n.Prograde, n.Normal, n.Radial).Unit().Scale(size)
		n.Prograde, n.Normal, n.Radial = burn.X, burn.Y, burn.Z
		return change(c, n)
	})
	class.Get("RemainingDeltaV", "What is still to burn, in m/s.", func(n node) float64 { return n.vessel.BurnLeft(n.index).Len() })
	class.Get("TimeTo", "In s.", func(c *service.Call, n node) float64 { return n.Time - c.View.Time() })
	class.Get("Orbit", "The orbit that the burn should leave.", func(n node) *conic { return &conic{conicKey: conicKey{vessel: n.owner, node: n.id}} })
	class.Method("Remove()", "Removes it.", func(c *service.Call, n node) error { return set(c, n.owner, "node.remove", float64(n.id)) })

	class.Get("ReferenceFrame", "At the node, with y along the burn.", func(n node) frame { return n.frame("node") })
	class.Get("OrbitalReferenceFrame", "At the node: x anti-radial, y prograde, z normal.", func(n node) frame { return n.frame("nodeOrbit") })
	burn := func(name, doc string, get func(node) geom.Vec) {
		class.Method(name+"(referenceFrame=null)", doc+", in m/s. The frame is the vessel's orbital one unless given.", func(c *service.Call, n node, from *frame) (vector, error) {
			return seen((*placed).direction)(c, get(n), *cmp.Or(from, new(vesselFrame(n.vessel, "orbit"))))
		})
	}
	burn("BurnVector", "The burn as planned", func(n node) geom.Vec { return n.Burn() })
	burn("RemainingBurnVector", "What is still to burn", func(n node) geom.Vec { return n.vessel.BurnLeft(n.index) })
	class.Method("Position(referenceFrame)", "Where the burn is, in m.", seen(func(p *placed, n node) vector { return p.point(nodePlace(n.vessel, n.index)) }))
	class.Method("Direction(referenceFrame)", "Of the burn as planned.", seen(func(p *placed, n node) vector { return p.direction(n.Burn().Unit()) }))
	class.Method("Rotation(referenceFrame)", "Of its own frame.", func(c *service.Call, n node, from frame) (rotation, error) {
		return transform(func(own, to *placed, _ rotation) rotation { return to.rotation(own.Rot) })(c, rotation{}, n.frame("node"), from)
	})
}
