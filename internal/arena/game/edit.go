package game

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// galaxy is the one in a request's Sub.
func (g *Game) galaxy(request *wire.Packet) (*galaxy, error) {
	if int(request.Sub) >= len(g.galaxies) {
		return nil, refuse(wire.NoGalaxy)
	}
	return g.galaxies[request.Sub], nil
}

// named is the unit of the map that a request names.
func (g *Game) named(request *wire.Packet) (*unit, error) {
	x, err := g.galaxy(request)
	if err != nil {
		return nil, err
	}
	name, err := text(request)
	if err != nil {
		return nil, err
	}
	switch u := g.byName[chart.Key(name)]; {
	case u != nil && u.galaxy == x:
		return u, nil
	case slices.ContainsFunc(g.ships, func(s *ship) bool { return s.Name == name }), slices.ContainsFunc(g.brief, func(u *unit) bool { return u.Name == name }):
		return nil, refuse(wire.NotEditable)
	}
	return nil, refuse(wire.NoUnit)
}

func (g *Game) queryUnit(request, answer *wire.Packet) error {
	u, err := g.named(request)
	if err == nil {
		answer.Payload = g.keep(wire.AppendString(g.scratch(), u.charted.XML()))
	}
	return err
}

// read is the unit in a request's XML. Its faults are BadArgument, since BadXML could not say why.
func (g *Game) read(request *wire.Packet) (*chart.Unit, error) {
	xml, err := text(request)
	if err != nil {
		return nil, err
	}
	c, err := chart.ParseUnit(xml)
	if err == nil {
		err = g.head.CheckUnit(c)
	}
	if err != nil {
		return nil, badArgument("xml", "%v", err)
	}
	return c, nil
}

func (g *Game) checkXML(request, answer *wire.Packet) error {
	c, err := g.read(request)
	if err == nil {
		answer.Payload = g.keep(wire.AppendString(g.scratch(), c.XML()))
	}
	return err
}

// checkName answers whether a new unit could have a name.
func (g *Game) checkName(request, answer *wire.Packet) error {
	name, err := text(request)
	answer.Payload = wire.AppendBool(g.scratch(), wire.ValidName(name) && g.byName[chart.Key(name)] == nil)
	return err
}

func (g *Game) updateUnit(request, _ *wire.Packet) error {
	x, err := g.galaxy(request)
	if err != nil {
		return err
	}
	c, err := g.read(request)
	if err != nil {
		return err
	}
	old, targets := g.byName[chart.Key(c.Name)], 0
	for _, u := range x.units {
		if c.Kind == wire.Target && u.Kind == wire.Target && u != old {
			targets++
		}
	}
	switch {
	case old != nil && old.galaxy != x:
		return badArgument("xml", "the name %q is already used in the galaxy %s", c.Name, g.head.Galaxies[old.galaxy.id].Name)
	case old == nil && len(g.byName) == chart.MaxUnits || targets == chart.MaxTargets:
		return refuse(wire.TooMany)
	case old != nil && old.Kind == c.Kind && old.Name == c.Name:
		old.chart(c, g.tick)
		x.edited = true
	default: // to a player, another kind or spelling is another unit
		if old != nil {
			g.remove(old)
		}
		g.place(x, c)
	}
	g.changes = append(g.changes, Change{Galaxy: x.id, Unit: c.Name, XML: c.XML()})
	return nil
}

func (g *Game) remove(u *unit) {
	x := u.galaxy
	x.units, x.edited = slices.DeleteFunc(x.units, func(other *unit) bool { return other == u }), true
	delete(g.byName, chart.Key(u.Name))
}

func (g *Game) deleteUnit(request, _ *wire.Packet) error {
	u, err := g.named(request)
	if err == nil {
		g.remove(u)
		g.changes = append(g.changes, Change{Galaxy: u.galaxy.id, Unit: u.Name, Deleted: true})
	}
	return err
}

func (g *Game) queryRegions(request, answer *wire.Packet) error {
	x, err := g.galaxy(request)
	if err != nil {
		return err
	}
	b := g.scratch()
	for i := range x.regions {
		b = x.regions[i].Append(b)
	}
	answer.Helper, answer.Payload = uint8(len(x.regions)), g.keep(b)
	return nil
}

func (x *galaxy) region(id uint8) int {
	return slices.IndexFunc(x.regions, func(r wire.Region) bool { return r.ID == id })
}

func (g *Game) updateRegion(request, _ *wire.Packet) error {
	x, err := g.galaxy(request)
	if err != nil {
		return err
	}
	r := wire.Read(request.Payload)
	region := r.Region()
	if err := r.End(); err != nil {
		return err
	}
	if err := g.head.CheckRegion(&region); err != nil {
		return badArgument("region", "%v", err)
	}
	switch i := x.region(region.ID); {
	case i >= 0:
		x.regions[i] = region
	case len(x.regions) == chart.MaxRegions:
		return refuse(wire.TooMany)
	default:
		x.regions = append(x.regions, region)
	}
	g.changes = append(g.changes, Change{Galaxy: x.id, Region: &region})
	return nil
}

func (g *Game) deleteRegion(request, _ *wire.Packet) error {
	x, err := g.galaxy(request)
	if err != nil {
		return err
	}
	i := x.region(request.Helper)
	if i < 0 {
		return badArgument("region", "the galaxy has no region %d", request.Helper)
	}
	x.regions, g.changes = slices.Delete(x.regions, i, i+1), append(g.changes, Change{Galaxy: x.id, Region: &wire.Region{ID: request.Helper}, Deleted: true})
	return nil
}
