package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/gantry-sim/gantry/internal/editor"
)

// origin is what a new draft starts from.
type origin struct {
	Part   string `json:"part"`
	Craft  string `json:"craft"`
	Vessel string `json:"vessel"`
}

func decodeOrigin(data []byte) (o origin, err error) {
	const example = `{"craft": "heron"}`
	if err := decodeObject(data, &o, example); err != nil {
		return origin{}, err
	}
	given := 0
	for _, name := range []string{o.Part, o.Craft, o.Vessel} {
		given += min(1, len(name))
	}
	if given != 1 {
		return origin{}, malformed("name one of part, craft and vessel, as in %s", example)
	}
	return o, nil
}

func decodeEdit(data []byte) (*editor.Edit, error) {
	edit := new(editor.Edit)
	if err := decodeObject(data, edit, `{"op": "remove", "id": "fin_1"}`); err != nil {
		return nil, err
	}
	if len(edit.Values) > maxControls {
		return nil, problemf(http.StatusRequestEntityTooLarge, "more than %d values at once", maxControls)
	}
	return edit, nil
}

// decodeObject reads one JSON object that has only v's fields.
func decodeObject(data []byte, v any, example string) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return malformed("the body holds NUL bytes, as UTF-16 does: send UTF-8")
	case bytes.HasPrefix(data, []byte("'")):
		return malformed(`the body starts with a single quote, which cmd.exe passes on: use "{\"name\": value}"`)
	case !bytes.HasPrefix(data, []byte("{")):
		return malformed("send a JSON object such as %s; a craft file goes to /api/v1/drafts/upload", example)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(v); err != nil {
		if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
			return malformed("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
		}
		return malformed("cannot read the body: %v; send a JSON object such as %s", err, example)
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return malformed("something follows the object: send one")
	}
	return nil
}
