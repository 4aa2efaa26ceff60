package gamedata

import (
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The tank is a quarter turn about the game's z, which is left-handed: its nose points left.
const posedCraft = `CRAFT { name = Posed
	PART { id = pod; part = gantry-pod; position = 0, 2, 0; twins = tank }
	PART { id = tank; part = gantry-tank-1; at = bottom; by = top; position = 1, -3, 0.5; rotation = 0, 0, 0.707106781187, 0.707106781187
		mirror = -1, 1, 1; extraMass = 0.25; extraCost = 7; reversed = True; MODULE { name = ModuleFromAPatch; colour = red }
		NODE { id = top; position = 0, 4, 0; direction = 0, 1, 0; size = 1 } NODE { id = bottom; position = 0, -4, 0; direction = 0, -1, 0; size = 1 } }
	PART { id = nose; part = gantry-nose; parent = pod; at = top } }`

func TestPosedParts(t *testing.T) {
	c := must(Load())
	first := must(craft(t, c, posedCraft))
	text := string(must(c.WriteCraft(first)).Append(nil))
	mentions(t, text, "position = 1,-3,0.5", "colour = red")
	for _, b := range []*part.Blueprint{first, must(craft(t, c, text))} {
		tank, pod := placed(t, b, "tank"), placed(t, b, "pod")
		nearVec(t, "the tank", tank.Pos, geom.V(-3, 1, 0.5))
		nearVec(t, "its top node", tank.Point(tank.Nodes[0].Pos), geom.V(-3, -3, 0.5))
		nearVec(t, "its right side", tank.Direction(geom.V(0, 1, 0)), geom.V(-1, 0, 0))
		near(t, "its dry mass", tank.DryMass(), tank.Def.Mass+250, 0)
		nearVec(t, "the nose, which is placed by its joint", placed(t, b, "nose").Pos, pod.Point(part.FindNode(pod.Def.Nodes, "top").Pos).Add(geom.V(0.75, 0, 0)))
		if tank.Node != "top" || tank.ParentNode != "bottom" || tank.ExtraCost != 7 || !tank.Reversed || !slices.Equal(pod.Symmetry, []string{"tank"}) {
			t.Errorf("%+v", tank)
		}
	}
}

func TestPosedPartsRefuseSlips(t *testing.T) {
	for _, c := range [][3]string{
		{"position = 1,", "height = 1; position = 1,", "height has no meaning on a part with a position"},
		{"at = top }", "at = top; rotation = 0, 0, 0, 1 }", "rotation has no meaning on a part without a position"},
		{"at = top }", "at = top; NODE { id = a } }", "NODE has no meaning"},
		{"at = top }", "at = bottom }", "already used"},
		{"twins = tank", "twins = tank, tnak", `no part has the id "tnak"`},
		{"twins = tank", "by = top", "by has no meaning on the first part"},
		{"mirror = -1,", "mirror = 2,", "mirroring is not valid"},
		{"position = 0, 2, 0", "position = 0, 2e9, 0", "lies over"},
		{"extraMass = 0.25", "extraMass = -9", "dry mass"},
		{"size = 1", "size = 1e300", "size of the node"},
		{"at = top }", "symmetry = 2 } PART { part = gantry-fin; position = 0, 0, 0 }", "which symmetry repeats"},
	} {
		_, err := craft(t, must(Load()), strings.Replace(posedCraft, c[0], c[1], 1))
		mentions(t, err, "x.craft:", c[2])
	}
}

func TestTidyListsParentsFirst(t *testing.T) {
	b := Tidy(&part.Blueprint{Parts: []part.Placement{
		{ID: "c", ParentID: "b", TargetID: "gone"}, {ID: "b", ParentID: "a", Symmetry: []string{"gone", "d"}}, {ID: "a"}, {ID: "d", ParentID: "a", TargetID: "c"},
	}})
	var got []string
	for _, p := range b.Parts {
		got = append(got, p.ID+">"+p.TargetID+"="+strings.Join(p.Symmetry, ","))
	}
	if want := []string{"a>=", "b>=d", "c>=", "d>c="}; !slices.Equal(got, want) {
		t.Errorf("%q; want %q", got, want)
	}
}
