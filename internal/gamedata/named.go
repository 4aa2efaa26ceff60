package gamedata

import (
	"errors"
	"strings"
)

// ErrNotNamed is Named's error for a name that the catalogue lacks.
var ErrNotNamed = errors.New("no scenario in the catalogue has that name")

// Named is Scenario for a name that came from someone else: it looks in the catalogue, and never for a file.
func (c *Catalog) Named(name string) (*Scenario, error) {
	if n := c.named["SCENARIO"][strings.ToLower(name)]; n != nil {
		return c.scenario(n)
	}
	if n := c.named["CRAFT"][strings.ToLower(name)]; n != nil {
		return around(c.shortCraft(n))
	}
	return nil, ErrNotNamed
}
