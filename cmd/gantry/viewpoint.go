package main

import "github.com/gantry-sim/gantry/internal/link/viewpoint"

func openViewpoint(w *wiring) error {
	link, at, err := viewpoint.OpenHost(w.settings, w.lan)
	if link == nil {
		return err
	}
	w.add(link, "Screens", "viewpoint to %s, replies on %v; start each with \"gantry channel --id N\"", at.Destinations(), at.Listen)
	w.risks = append(w.risks, "anyone on your network can watch the viewpoint link's scene, and answer in a channel's name.")
	link.OnJoin = w.forwardDIS(link.Forward, at.Send)
	w.director.Drive("viewpoint", link)
	return nil
}
