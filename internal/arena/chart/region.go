package chart

import (
	"fmt"
	"slices"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// ParseRegion reads one region's XML. If that names no ID, the region gets id.
func ParseRegion(text string, id uint8) (wire.Region, error) {
	r := wire.Region{ID: id, Team: wire.NoTeam}
	if len(text) > MaxUnitXML {
		return r, fmt.Errorf("a region's XML may have %d bytes; this has %d", MaxUnitXML, len(text))
	}
	e, err := parse(strings.TrimPrefix(text, "\uFEFF"), 2)
	if err != nil {
		return r, err
	}
	if !e.is("Region") {
		return r, e.errorf("a region's element is Region")
	}
	err = e.leaf(regionAttrs(&r))
	return r, err
}

// Element is the name of the unit's kind in XML.
func (u *Unit) Element() string { return kindNames[slices.Index(kinds, u.Kind)] }
