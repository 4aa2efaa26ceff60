// Package services lists the kRPC services that Gantry offers, besides the server's own.
package services

import (
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/krpc/spacecenter"
)

// Register adds them all.
func Register(r *service.Registry) {
	spacecenter.Register(r)
}
