package web

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/jsonapi"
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
		return origin{}, jsonapi.Malformed("name one of part, craft and vessel, as in %s", example)
	}
	return o, nil
}

func decodeEdit(data []byte) (*editor.Edit, error) {
	edit := new(editor.Edit)
	if err := decodeObject(data, edit, `{"op": "remove", "id": "fin_1"}`); err != nil {
		return nil, err
	}
	if len(edit.Values) > maxControls {
		return nil, jsonapi.Errorf(http.StatusRequestEntityTooLarge, "more than %d values at once", maxControls)
	}
	return edit, nil
}

// decodeObject reads one JSON object that has only v's fields.
func decodeObject(data []byte, v any, example string) error {
	err := jsonapi.Decode(data, v, example)
	if err != nil && !bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF \t\r\n"), []byte("{")) {
		return fmt.Errorf("%w; a craft file goes to /api/v1/drafts/upload", err)
	}
	return err
}
