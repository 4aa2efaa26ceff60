package main

import (
	"maps"

	"github.com/gantry-sim/gantry/internal/host/director"
)

func openDirector(w *wiring) (err error) {
	if w.director, err = director.New(w.settings); err != nil {
		return err
	}
	w.add(w.director, "", "")
	maps.Copy(w.routes, w.director.Routes())
	return nil
}
