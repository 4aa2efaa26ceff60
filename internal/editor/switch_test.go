package editor

import (
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
)

func TestNewPartComesWithItsSubtype(t *testing.T) {
	c := must(gamedata.Load("../gamedata/testdata/switches.txt"))
	b := openIn(t, c, Source{Part: "tank"})
	stock := must(b.Parts(ctx))
	near(t, "listed mass", stock[slices.IndexFunc(stock, func(s Stock) bool { return s.Name == "tank" })].Mass, 1600)
	near(t, "dry mass", b.view().DryMass, 1100)
	near(t, "dry mass when read back", b.reread(c).Parts[0].DryMass(), 1100)
}
