package cigi

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
)

const (
	// foreignKind marks a type whose country is a CIGI entity type: "cigi N" in ModelMap.ini.
	foreignKind = 255
	// Entity types from firstEffect on are effects, by their index.
	firstEffect = 1000
	effectTypes = 256
	// classStep is the distance between DIS's classes of articulated part.
	classStep = 32
)

// tables turn Gantry's numbers into those of an image generator. The zero value has the built-in ones.
type tables struct {
	entities map[string]uint16 // by a model's name, in lower case, or its id
	types    []typeRule
	parts    map[uint32]uint8
	effects  map[int]uint16
}

// typeRule matches the leading fields of a DIS type; a negative one matches anything.
type typeRule struct {
	pattern []int
	number  uint16
}

// builtinTypes are the "cigi N" lines of the built-in ModelMap.ini. The first that matches wins.
var builtinTypes = []typeRule{
	{[]int{1, 2, -1, 20}, 3}, {[]int{1, 2, -1, 21}, 3}, {[]int{1, 2, -1, 22}, 3}, // helicopters
	{[]int{1, 2, -1, 23}, 3}, {[]int{1, 2, -1, 24}, 3}, {[]int{1, 2, -1, 25}, 3},
	{[]int{1, 2, -1, 4}, 2}, {[]int{1, 2}, 1}, // transports, and other aircraft
	{[]int{1, 1, -1, 21}, 10}, {[]int{1, 1, -1, 22}, 11}, // trains
	{[]int{1, 1, -1, 1}, 4}, {[]int{1, 1, -1, 2}, 4}, {[]int{1, 1}, 5}, // armour, and other vehicles
	{[]int{1, 3}, 6}, {[]int{1, 4}, 6}, // ships
	{[]int{1, 5, -1, 255}, 12}, {[]int{1, 5}, 9}, // debris and spacecraft
	{[]int{2}, 7}, {[]int{3}, 8}, // munitions and people
}

func (r typeRule) matches(t ig.Type) bool {
	fields := [...]int{int(t.Kind), int(t.Domain), int(t.Country), int(t.Category), int(t.Subcategory), int(t.Specific), int(t.Extra)}
	for i, want := range r.pattern {
		if want >= 0 && want != fields[i] {
			return false
		}
	}
	return true
}

func (t *tables) typeOf(of ig.Type) uint16 {
	for _, rules := range [...][]typeRule{t.types, builtinTypes} {
		for _, r := range rules {
			if r.matches(of) {
				return r.number
			}
		}
	}
	if of.Kind == foreignKind {
		return of.Country
	}
	return 0
}

func (t *tables) partOf(class uint32) (part uint8, ok bool) {
	if part, ok = t.parts[class]; ok {
		return part, true
	}
	return uint8(class / classStep), class/classStep <= math.MaxUint8
}

func (t *tables) effectOf(index int) (number uint16, ok bool) {
	if number, ok = t.effects[index]; ok {
		return number, true
	}
	return uint16(firstEffect + index), index >= 0 && index < effectTypes
}

// pinned returns the entity number that the user has chosen for a model.
func (t *tables) pinned(m *ig.Model) (number uint16, ok bool) {
	if len(t.entities) == 0 {
		return 0, false
	}
	if number, ok = t.entities[strings.ToLower(m.Name)]; !ok {
		number, ok = t.entities[strconv.FormatUint(uint64(m.ID), 10)]
	}
	return number, ok
}

func (t *tables) read(s *settings.Settings) error {
	t.entities, t.parts, t.effects = map[string]uint16{}, map[uint32]uint8{}, map[int]uint16{}
	return errors.Join(
		eachPair(s, keyEntity, "Kerbal X 12", math.MaxUint16, func(name string, number uint64) error {
			if number == 0 {
				return errors.New("entity 0 is always the ownship")
			}
			t.entities[strings.ToLower(name)] = uint16(number)
			return nil
		}),
		eachPair(s, keyType, "1:2:*:20 118", math.MaxUint16, func(text string, number uint64) error {
			pattern, err := parsePattern(text)
			t.types = append(t.types, typeRule{pattern, uint16(number)})
			return err
		}),
		eachPair(s, keyPart, "4096 1", math.MaxUint8, func(text string, number uint64) error {
			class, err := strconv.ParseUint(text, 10, 32)
			if err != nil || class%classStep != 0 {
				return errors.New("a class is a multiple of 32, such as 4096 for a turret")
			}
			t.parts[uint32(class)] = uint8(number)
			return nil
		}),
		eachPair(s, keyEffect, "0 2001", math.MaxUint16, func(text string, number uint64) error {
			index, err := strconv.ParseUint(text, 10, 16)
			if err != nil {
				return errors.New("an effect's index is a whole number, such as 0 for an explosion")
			}
			t.effects[int(index)] = uint16(number)
			return nil
		}))
}

// eachPair reads a list whose values are some text and then a number.
func eachPair(s *settings.Settings, key, example string, most uint64, add func(string, uint64) error) error {
	return udp.EachEntry(s, key, func(value string) error {
		words := strings.Fields(value)
		if last := len(words) - 1; last > 0 {
			if number, err := strconv.ParseUint(words[last], 10, 64); err == nil && number <= most {
				return add(strings.Join(words[:last], " "), number)
			}
		}
		return fmt.Errorf("it must end in a number from 0 to %d, as in %q", most, key+" "+example)
	})
}

func parsePattern(text string) (pattern []int, err error) {
	for i, field := range strings.Split(text, ":") {
		bits := 8
		if i == 2 {
			bits = 16
		}
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, bits)
		switch {
		case i < 7 && strings.TrimSpace(field) == "*":
			pattern = append(pattern, -1)
		case i < 7 && err == nil:
			pattern = append(pattern, int(n))
		default:
			return nil, errors.New("a DIS type is up to seven numbers or stars with colons between; only the third may pass 255")
		}
	}
	return pattern, nil
}
