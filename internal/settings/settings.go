// Package settings reads gantry.ini and --set. It knows the syntax only: whoever declares a
// key checks its value, and uses Where to say which line is at fault.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/suggest"
)

// DefaultFile is read from the working folder when no file is named.
const DefaultFile = "gantry.ini"

const (
	fromFlag    = "--set"
	fromDefault = "default"
)

// Key declares a setting.
type Key struct {
	Name, Default, Help string // Help is Markdown, for the key's row in docs/settings.md
	List                bool   // the key may repeat, and each line adds a value
	Words               int    // of a key of MaSzyna's: the most words that it takes in MaSzyna's file
}

// Entry is one value and the place that gave it.
type Entry struct {
	Value string
	Where string // "gantry.ini:3", "--set" or "default"
}

// Settings holds the values of the declared keys. It never changes after Load, so goroutines
// may share it. A key that was not declared reads as empty.
type Settings struct {
	keys    map[string]Key     // by lower-case name
	given   map[string][]Entry // likewise; an empty list means "set to nothing"
	notices []string
	file    string
}

// Load reads file, or DefaultFile if file is "" and there is one, and then applies sets, each
// "key=value". A key in sets replaces all that the file says of it, even if it is a list.
func Load(keys []Key, file string, sets []string) (*Settings, error) {
	s := newSettings(keys)
	name := cmp.Or(file, DefaultFile)
	s.file = name
	data, err := readFile(name)
	switch {
	case err == nil:
		err = s.parse(name, data)
	case file == "" && errors.Is(err, fs.ErrNotExist):
		err = nil
		s.noticeHiddenExtension()
	}
	if err != nil {
		return nil, err
	}
	if err := s.override(sets); err != nil {
		return nil, err
	}
	return s, nil
}

func newSettings(keys []Key) *Settings {
	s := &Settings{keys: map[string]Key{}, given: map[string][]Entry{}}
	for _, k := range keys {
		s.keys[strings.ToLower(k.Name)] = k
	}
	return s
}

// override applies --set. The shell has dealt with quotes, and there are no comments.
func (s *Settings) override(sets []string) error {
	replaced := map[string]bool{}
	for _, set := range sets {
		name, value, ok := strings.Cut(set, "=")
		name = strings.TrimSpace(name)
		if !ok || name == "" {
			return fmt.Errorf("--set takes key=value, not %q", clip(set))
		}
		id := strings.ToLower(name)
		if _, known := s.keys[id]; !known {
			return fmt.Errorf("%s: %w", fromFlag, s.unknown(name))
		}
		if !replaced[id] {
			replaced[id] = true
			delete(s.given, id)
		}
		s.add(id, Entry{strings.TrimSpace(value), fromFlag})
	}
	return nil
}

func (s *Settings) add(id string, e Entry) {
	switch {
	case !s.keys[id].List:
		s.given[id] = []Entry{e}
	case e.Value != "":
		s.given[id] = append(s.given[id], e)
	case s.given[id] == nil:
		s.given[id] = []Entry{}
	}
}

func (s *Settings) unknown(name string) error {
	var names []string
	for _, id := range slices.Sorted(maps.Keys(s.keys)) {
		names = append(names, s.keys[id].Name)
	}
	hint := cmp.Or(suggest.Hint(name, names), "; the settings are "+strings.Join(names, ", "))
	return fmt.Errorf("unknown setting %q%s", clip(name), hint)
}

// Entries returns a key's values in the order given, or else its default if it has one.
func (s *Settings) Entries(name string) []Entry {
	id := strings.ToLower(name)
	if given, ok := s.given[id]; ok {
		return slices.Clone(given)
	}
	if d := s.keys[id].Default; d != "" {
		return []Entry{{d, fromDefault}}
	}
	return nil
}

// Get returns a key's value or its default; of a list, the last value.
func (s *Settings) Get(name string) string { return s.last(name).Value }

// Where names the place that gave Get its value: "gantry.ini:3", "--set" or "default".
func (s *Settings) Where(name string) string { return s.last(name).Where }

func (s *Settings) last(name string) Entry {
	if all := s.Entries(name); len(all) > 0 {
		return all[len(all)-1]
	}
	return Entry{Where: fromDefault}
}

// List returns the values of Entries.
func (s *Settings) List(name string) []string {
	var values []string
	for _, e := range s.Entries(name) {
		values = append(values, e.Value)
	}
	return values
}

// IsSet reports whether the user gave the key, even with its default value.
func (s *Settings) IsSet(name string) bool {
	_, ok := s.given[strings.ToLower(name)]
	return ok
}

// Notices returns what the user should be told once, a line each.
func (s *Settings) Notices() []string { return slices.Clone(s.notices) }

// clip shortens a user's text for a message.
func clip(text string) string {
	if short := fmt.Sprintf("%.60s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
