package cfg

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\uFEFF"

var errBinary = errors.New("this is not text: it holds zero bytes (if it should be text, save it as UTF-8)")

// Text decodes a text file as editors save them: UTF-8 or UTF-16, with or without a byte order
// mark, and otherwise Windows-1252. The result is valid UTF-8 without the mark; line ends are kept.
// Binary data is an error.
func Text(data []byte) (string, error) {
	if enc := encodingOf(data); enc != nil {
		var err error
		if data, err = enc.NewDecoder().Bytes(data); err != nil {
			return "", err
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errBinary
	}
	return strings.TrimLeft(string(data), byteOrderMark), nil
}

// encodingOf returns nil for data that needs no decoding.
func encodingOf(data []byte) encoding.Encoding {
	// Unmarked UTF-16 shows in its ASCII characters, whose zero halves all fall on one side.
	var zeros [2]int
	head := data[:min(len(data), 1024)]
	if bytes.IndexByte(head, 0) >= 0 && len(data)%2 == 0 {
		for i := 0; i < len(head); i += 2 {
			switch a, b := head[i], head[i+1]; {
			case a == 0 && isASCIIText(b):
				zeros[0]++
			case b == 0 && isASCIIText(a):
				zeros[1]++
			}
		}
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), zeros[0] > max(4*zeros[1], len(head)/16):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case zeros[1] > max(4*zeros[0], len(head)/16):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return nil
	case bytes.HasPrefix(data, []byte(byteOrderMark)):
		return unicode.UTF8 // replaces the damaged bytes
	}
	return charmap.Windows1252
}

func isASCIIText(c byte) bool { return ' ' <= c && c <= '~' || c == '\t' || c == '\n' || c == '\r' }
