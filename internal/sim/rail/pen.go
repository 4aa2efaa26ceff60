package rail

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// pen draws one track's sections, each on from the last.
type pen struct {
	at       Spot
	length   float64
	sections []section
}

func (p *pen) add(length, curvature, grade float64) {
	s := section{from: p.length, to: p.length + length, curvature: curvature, grade: grade, start: p.at}
	p.at, p.length, p.sections = s.along(length), s.to, append(p.sections, s)
}

// draw follows a TRACK's shape keys.
func (p *pen) draw(n *cfg.Node) error {
	for _, v := range n.Values {
		way, shaped := map[string]float64{"straight": 0, "left": -1, "right": 1}[strings.ToLower(v.Key)]
		if !shaped {
			continue
		}
		if err := p.stroke(way, v.Text); err != nil {
			return cfg.Errorf(cfg.Pos{File: n.Pos.File, Line: v.Line}, "%s = %.40s: %v", v.Key, v.Text, err)
		}
	}
	return nil
}

func (p *pen) stroke(way float64, text string) error {
	form, need := "RADIUS, DEGREES[, GRADE]", 2
	if way == 0 {
		form, need = "LENGTH[, GRADE]", 1
	}
	var numbers [3]float64
	words := strings.Split(text, ",")
	ok := len(words) == need || len(words) == need+1
	for i := 0; ok && i < len(words); i++ {
		var err error
		numbers[i], err = strconv.ParseFloat(strings.TrimSpace(words[i]), 64)
		ok = err == nil
	}
	length, curvature, grade := numbers[0], 0.0, numbers[need]
	if way != 0 {
		length, curvature = numbers[0]*numbers[1]*geom.Degree, way/numbers[0]
	}
	switch {
	case !ok:
		return fmt.Errorf("write %s, in metres and parts per thousand, with a point for decimals", form)
	case way != 0 && !(numbers[0] >= leastRadius):
		return fmt.Errorf("the radius must be at least %d m", leastRadius)
	case !(length >= 0.01 && length <= MaxLength):
		return fmt.Errorf("its length must be from 0.01 m to %.0f km", MaxLength/1000)
	case !(math.Abs(grade) <= steepest):
		return fmt.Errorf("the grade must be from -%d to %[1]d parts per thousand", steepest)
	}
	p.add(length, curvature, grade/1000)
	return nil
}

// A track that ends this near a point is there already.
const (
	nearEnough    = 0.02              // m
	alignedEnough = 0.1 * geom.Degree // rad
)

// close draws what is missing up to a goal, as two arcs of one grade. It arrives with the goal's
// heading or against it, whichever is the shorter way.
func (p *pen) close(goal Spot) error {
	miss := math.Hypot(goal.North-p.at.North, goal.East-p.at.East)
	if miss < nearEnough && math.Abs(goal.Height-p.at.Height) < nearEnough && math.Abs(math.Sin(goal.Heading-p.at.Heading)) < alignedEnough {
		return nil
	}
	best := biarc(p.at, goal)
	if goal.Heading += math.Pi; !(best.length() <= biarc(p.at, goal).length()) {
		best = biarc(p.at, goal)
	}
	grade := (goal.Height - p.at.Height) / best.length()
	if !(max(math.Abs(best[0].curvature), math.Abs(best[1].curvature)) <= 1.0/leastRadius && math.Abs(grade) <= steepest/1000.0 && best.length() <= 2*miss) {
		return fmt.Errorf("its shape ends %.2f m from there and %.2f m below, heading %.1f°, and no gentle curve closes that; end it further back, or exactly there",
			miss, goal.Height-p.at.Height, geom.Wrap(p.at.Heading)/geom.Degree)
	}
	for _, a := range best {
		p.add(a.length, a.curvature, grade)
	}
	return nil
}

type arcs [2]struct{ length, curvature float64 }

func (a arcs) length() float64 {
	if sum := a[0].length + a[1].length; !math.IsNaN(sum) {
		return sum
	}
	return math.Inf(1)
}

// biarc joins two spots by two arcs of equal chords, which meet at a tangent.
func biarc(from, to Spot) (a arcs) {
	north, east := to.North-from.North, to.East-from.East
	bearing := math.Atan2(east, north)
	in, out := turnBetween(bearing, from.Heading), turnBetween(bearing, to.Heading)
	chord, middle := math.Hypot(north, east)/2/math.Cos((in-out)/4), -(in+out)/2
	for i, turn := range [2]float64{middle - in, out - middle} {
		if a[i].length = chord; math.Abs(turn) > 1e-12 {
			a[i].length = chord * (turn / 2) / math.Sin(turn/2)
			a[i].curvature = turn / a[i].length
		}
	}
	return a
}
