package cfg

import (
	"errors"
	"fmt"
	"strconv"
)

// Pos is a place in a file. Lines count from 1.
type Pos struct {
	File string
	Line int
}

// String returns "file:line", or as much of that as is known.
func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.File == "":
		return "line " + strconv.Itoa(p.Line)
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

func (p Pos) prefix(msg string) string {
	if p == (Pos{}) {
		return msg
	}
	return p.String() + ": " + msg
}

// Error is a fault at a place in a file.
type Error struct {
	Pos Pos
	Msg string
}

// Error returns "file:line: msg".
func (e *Error) Error() string { return e.Pos.prefix(e.Msg) }

// Errorf returns an *Error at pos, with a message formatted as by [fmt.Errorf].
func Errorf(pos Pos, format string, args ...any) error {
	return &Error{pos, fmt.Errorf(format, args...).Error()}
}

// Warning is text that was read, but probably not as its author meant.
type Warning struct {
	Pos Pos
	// Rule is one of "missing-brace", "surplus-brace", "dropped-line", "unnamed-node", "cut-name",
	// "unknown-key", "unknown-node" and "too-many-warnings". More may be added.
	Rule string
	Msg  string
}

// String returns "file:line: msg".
func (w Warning) String() string { return w.Pos.prefix(w.Msg) }

// maxWarnings bounds the warnings about the lines of one file or the keys of one node.
const maxWarnings = 100

type warnings []Warning

func (w warnings) full() bool { return len(w) > maxWarnings }

// add records a warning about a piece of text, which takes the place of the format's one %s.
func (w *warnings) add(pos Pos, rule, format, text string) {
	switch {
	case len(*w) < maxWarnings:
		*w = append(*w, Warning{pos, rule, fmt.Sprintf(format, quote(text))})
	case !w.full():
		*w = append(*w, Warning{pos, "too-many-warnings", "further warnings are left out"})
	}
}

// quote makes a user's text short and safe enough for a message.
func quote(text string) string {
	const most = 60 // characters
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i] + "...")
		}
	}
	return strconv.Quote(text)
}

// locate gives err a position and the name of what was being read, unless it has a position.
func locate(err error, pos Pos, name string) error {
	var e *Error
	if err == nil || errors.As(err, &e) && e.Pos != (Pos{}) {
		return err
	}
	return Errorf(pos, "%s: %v", name, err)
}
