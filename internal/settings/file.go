package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxFileBytes = 1 << 20
	maxLineBytes = 8 << 10 // a Linux path of the greatest length fits twice
	maxListed    = 400     // foreign keys named in the notice
	foreignFile  = "eu07.ini"
)

func readFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, readError(name, err)
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name the settings file in it", name)
	}
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, readError(name, err)
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB; is it a settings file?", name, maxFileBytes>>20)
	}
	return data, nil
}

func readError(name string, err error) error {
	if pe, ok := errors.AsType[*fs.PathError](err); ok {
		err = pe.Err
	}
	return fmt.Errorf("cannot read settings from %s: %w", name, err)
}

// noticeHiddenExtension catches the name that Notepad gives the file, and that Explorer hides.
func (s *Settings) noticeHiddenExtension() {
	const saved = DefaultFile + ".txt"
	if _, err := os.Stat(saved); err == nil {
		s.notices = append(s.notices, saved+" is not read: rename it to "+DefaultFile)
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parse reads a file's bytes. MaSzyna's file is not Gantry's to judge, so there a line with
// an unknown key is skipped whatever it holds.
func (s *Settings) parse(file string, data []byte) error {
	lines, err := splitLines(file, data)
	if err != nil {
		return err
	}
	foreign := strings.EqualFold(filepath.Base(file), foreignFile)
	if foreign {
		dropBlockComments(lines)
	}
	var skipped []string
	repeated := map[string]bool{}
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		name, rest := splitLine(line)
		if name == "" && rest == "" {
			continue
		}
		id, where := strings.ToLower(name), file+":"+strconv.Itoa(i+1)
		key, known := s.keys[id]
		switch {
		case !known && foreign:
			if skipped, lines[i] = append(skipped, id), s.nextKey(rest); lines[i] != "" {
				i-- // to read the rest of the line
			}
			continue
		case !known:
			return fmt.Errorf("%s: %w", where, s.badKey(name))
		}
		if foreign && key.Words > 0 {
			if rest, lines[i] = s.gather(key, rest, lines[i+1:]); lines[i] != "" {
				i--
			}
		}
		value, err := parseValue(rest)
		if err != nil {
			return fmt.Errorf("%s: %s %w", where, key.Name, err)
		}
		if !key.List && s.IsSet(id) && !repeated[id] {
			repeated[id] = true
			s.notices = append(s.notices,
				fmt.Sprintf("%s: %s was already set at %s; the last value is used", where, key.Name, s.Where(id)))
		}
		s.add(id, Entry{value, where})
	}
	if len(skipped) > 0 {
		s.notices = append(s.notices, file+": Gantry does not use "+listOnce(skipped))
	}
	return nil
}

func (s *Settings) badKey(name string) error {
	switch {
	case name == "":
		return errors.New(`the line needs a key before "="`)
	case name[0] == '[':
		return errors.New("settings have no [sections]; remove this line and write each key in full")
	}
	return s.unknown(name)
}

// listOnce joins the distinct names, quoting any that could upset a terminal.
func listOnce(names []string) string {
	var list []string
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			continue
		}
		if len(list) == maxListed {
			return strings.Join(list, ", ") + " and others"
		}
		seen[name] = true
		name = clip(name)
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
			name = strconv.Quote(name)
		}
		list = append(list, name)
	}
	return strings.Join(list, ", ")
}
