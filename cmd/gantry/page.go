package main

import (
	"strings"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/web"
	"github.com/gantry-sim/gantry/internal/settings"
)

const keyHTTP = "http.listen"

var pageKeys = []settings.Key{
	{Name: keyHTTP, Default: web.DefaultAddr, Help: "address of the cockpit page and the HTTP API, or `off`; `--http` sets it too"},
}

func openPage(w *wiring) error {
	addr := w.settings.Get(keyHTTP)
	if strings.EqualFold(addr, "off") {
		return nil
	}
	page, err := web.Listen(web.Options{Addr: addr, LAN: w.lan, Editor: editor.New(w.catalog), Routes: w.routes})
	if err != nil {
		return err
	}
	// It heads the lists, as the first thing that a user wants.
	w.links = append([]host.Link{page}, w.links...)
	w.banner = append([]string{"Cockpit: " + strings.Join(page.URLs(), "\n         ")}, w.banner...)
	w.risks = append(w.risks, "The page and the API want the token in the address above, and are not encrypted.")
	return nil
}
