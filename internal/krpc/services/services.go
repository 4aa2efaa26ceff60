// Package services lists the kRPC services that Gantry offers, besides the server's own.
package services

import (
	"github.com/gantry-sim/gantry/internal/krpc/screen"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/krpc/spacecenter"
)

// Register adds them all, for a server that has no page.
func Register(r *service.Registry) { Showing(new(screen.Screen))(r) }

// Showing is Register for a server whose page shows the screen.
func Showing(s *screen.Screen) func(*service.Registry) {
	return func(r *service.Registry) {
		spacecenter.Register(r)
		s.Register(r)
	}
}
