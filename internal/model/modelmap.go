package model

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// cigiKind marks a type that is one of CIGI's 16-bit numbers, which is then its Country.
const cigiKind = 255

// rule is a line of ModelMap.ini.
type rule struct {
	least, most [7]int
	given       uint8 // a bit for each field that is not a wildcard; the first field's is the highest
	line        int
	source
}

// source is a model, and how it is fitted to its entity.
type source struct {
	name       string // a stand-in's, or a file's path
	scale, yaw float64
	offset     geom.Vec
}

func (s *source) isFile() bool { return path.Ext(s.name) != "" }

func (s *source) frame() mesh.Affine {
	return mesh.Placed(s.offset, geom.AxisAngle(geom.V(0, 0, 1), s.yaw*geom.Degree), geom.V(s.scale, s.scale, s.scale))
}

func readModelMap(file string, data []byte) (rules []rule, problems []error) {
	problems = eachLine(file, data, func(line int, words []string) error {
		r, err := readRule(words)
		if r.line = line; err == nil {
			rules = append(rules, r)
		}
		return err
	})
	return rules, problems
}

func readRule(words []string) (r rule, err error) {
	if len(words) > 1 && strings.EqualFold(words[0], "cigi") {
		words = append([]string{fmt.Sprint(cigiKind, ":0:", words[1])}, words[2:]...)
	}
	if len(words) < 2 {
		return r, errors.New("expected a type and a model, such as: 1:2:*:1 jet")
	}
	if err := r.readType(words[0]); err != nil {
		return r, err
	}
	r.source = source{name: path.Clean(strings.ReplaceAll(words[1], `\`, "/")), scale: 1}
	switch lower := strings.ToLower(r.name); {
	case slices.Contains(shape.Names(), lower):
		r.name = lower
	case path.Ext(lower) != ".glb" && path.Ext(lower) != ".gltf":
		return r, fmt.Errorf("%.60q is neither a built-in model%s nor a .glb or .gltf file; a name with spaces needs quotes", words[1], suggest.Hint(lower, shape.Names()))
	case !fs.ValidPath(r.name) || strings.Contains(r.name, ":"):
		return r, fmt.Errorf("%.60q is outside the map's folder; move it in", words[1])
	}
	return r, readOptions(words[2:], map[string]option{
		"scale": number(&r.scale, 1e-6, 1e4), "yaw": number(&r.yaw, -360, 360),
		"x": number(&r.offset.X, -1e4, 1e4), "y": number(&r.offset.Y, -1e4, 1e4), "z": number(&r.offset.Z, -1e4, 1e4),
	})
}

// readType reads up to seven fields, each a number, a range or a wildcard.
func (r *rule) readType(text string) error {
	r.most = [7]int{255, 255, 65535, 255, 255, 255, 255}
	fields := strings.Split(strings.ReplaceAll(text, ".", ":"), ":")
	if len(fields) > len(r.most) {
		return fmt.Errorf("the type %.60q has over seven fields", text)
	}
	for i, field := range fields {
		if field == "*" {
			continue
		}
		from, to, ranged := strings.Cut(field, "-")
		if !ranged {
			to = from
		}
		least, err1 := strconv.Atoi(from)
		most, err2 := strconv.Atoi(to)
		if err1 != nil || err2 != nil || least > most || most > r.most[i] {
			return fmt.Errorf("%.20q in the type is not a number up to %d, a range such as 20-25, or *", field, r.most[i])
		}
		r.least[i], r.most[i], r.given = least, most, r.given|1<<(6-i)
	}
	return nil
}

// match finds the most specific rule for a type, or nil.
func match(rules []rule, t ig.Type) (best *rule) {
	fields := [7]int{int(t.Kind), int(t.Domain), int(t.Country), int(t.Category), int(t.Subcategory), int(t.Specific), int(t.Extra)}
next:
	for i := range rules {
		r := &rules[i]
		for k, x := range fields {
			if x < r.least[k] || x > r.most[k] {
				continue next
			}
		}
		if best == nil || slices.Compare(r.rank(), best.rank()) >= 0 {
			best = r
		}
	}
	return best
}

// rank favours more fields, then earlier fields, then narrower ranges.
func (r *rule) rank() []int {
	width := 0
	for k := range r.most {
		width += r.most[k] - r.least[k]
	}
	return []int{bits.OnesCount8(r.given), int(r.given), -width}
}
