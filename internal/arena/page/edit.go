package page

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// asAdmin makes a route that changes the universe in its path.
func asAdmin[T any](s *Server, example string, change func(c *client, universe uint16, request *T) (any, error)) http.Handler {
	return jsonapi.Post(example, func(r *http.Request, request *T) (answer any, err error) {
		universe, err := universeOf(r)
		if err != nil {
			return nil, err
		}
		err = s.as(r.Context(), r, func(c *client, _ string) (err error) {
			defer s.refresh(universe)
			answer, err = change(c, universe, request)
			return err
		})
		return answer, err
	})
}

// edit puts XML in the place of a unit, known by its name, or of a region, known by its ID. With
// nothing to replace it adds, and with no XML it deletes. The answer is the new piece, or null.
type edit[Key any] struct {
	Galaxy   uint8  `json:"galaxy"`
	XML      string `json:"xml"`
	Replaces *Key   `json:"replaces"`
}

var errNoEdit = errors.New("give the xml to add, or what it replaces, or both")

func editUnit(c *client, universe uint16, e *edit[string]) (any, error) {
	ask := func(command wire.Command, text string) (wire.Reader, error) {
		if len(text) > 4*chart.MaxUnitXML {
			return wire.Reader{}, fmt.Errorf("a unit's XML may have %d characters", chart.MaxUnitXML)
		}
		return c.ask(wire.Packet{Command: command, Base: universe, Sub: e.Galaxy, Payload: wire.AppendString(nil, text)})
	}
	if e.XML == "" {
		if e.Replaces == nil {
			return nil, errNoEdit
		}
		_, err := ask(wire.DeleteUnit, *e.Replaces)
		return nil, err
	}
	u, err := chart.ParseUnit(e.XML)
	if err != nil { // the universe has the last word, and checks the sender first
		_, refusal := ask(wire.UpdateUnit, e.XML)
		if refusal == nil {
			return nil, nil
		}
		return nil, refusal
	}
	fresh := e.Replaces == nil || chart.Key(*e.Replaces) != chart.Key(u.Name)
	if fresh { // the wire's update would overwrite a unit of that name
		if free, err := ask(wire.CheckName, u.Name); err != nil {
			return nil, err
		} else if !free.Bool() {
			return nil, jsonapi.Errorf(http.StatusConflict, "the name %q is already used", u.Name)
		}
	}
	if fresh && e.Replaces != nil { // before anything changes
		if _, err := ask(wire.QueryUnit, *e.Replaces); err != nil {
			return nil, err
		}
	}
	if _, err = ask(wire.UpdateUnit, e.XML); err == nil && fresh && e.Replaces != nil {
		_, err = ask(wire.DeleteUnit, *e.Replaces)
	}
	return unitPiece(u), err
}

func editRegion(c *client, universe uint16, e *edit[uint8]) (any, error) {
	remove := func() error {
		_, err := c.ask(wire.Packet{Command: wire.DeleteRegion, Base: universe, Sub: e.Galaxy, Helper: *e.Replaces})
		return err
	}
	if e.XML == "" {
		if e.Replaces == nil {
			return nil, errNoEdit
		}
		return nil, remove()
	}
	list, err := c.ask(wire.Packet{Command: wire.QueryRegions, Base: universe, Sub: e.Galaxy})
	if err != nil {
		return nil, err
	}
	var used [256]bool
	for list.More() {
		used[list.Region().ID] = true
	}
	id := uint8(0)
	if e.Replaces != nil {
		id = *e.Replaces
	}
	for e.Replaces == nil && used[id] && id < 255 {
		id++
	}
	region, err := chart.ParseRegion(e.XML, id)
	fresh := e.Replaces == nil || *e.Replaces != region.ID
	switch {
	case err != nil:
		return nil, err
	case fresh && used[region.ID]:
		return nil, jsonapi.Errorf(http.StatusConflict, "the ID %d is already used", region.ID)
	}
	_, err = c.ask(wire.Packet{Command: wire.UpdateRegion, Base: universe, Sub: e.Galaxy, Payload: region.Append(nil)})
	if err == nil && fresh && e.Replaces != nil && used[*e.Replaces] {
		err = remove()
	}
	return regionPiece(region), err
}

func resetScores(c *client, universe uint16, _ *struct{}) (any, error) {
	_, err := c.ask(wire.Packet{Command: wire.ResetScores, Base: universe})
	return struct{}{}, err
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	var file []byte
	universe, err := universeOf(r)
	if err == nil {
		err = s.as(r.Context(), r, func(c *client, _ string) (err error) {
			file, _, err = c.mapFile(universe)
			return err
		})
	}
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/xml")
	w.Header().Set("Content-Disposition", `attachment; filename="universe-`+strconv.Itoa(int(universe))+`.xml"`)
	_, _ = w.Write(file) // fails only if the client has gone
}
