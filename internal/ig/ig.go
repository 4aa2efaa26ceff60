// Package ig is what a host and an image generator share, in no protocol's terms.
//
// The host describes the whole Scene in every frame, and each back end sends what has changed in
// its own protocol. A channel's receivers put the Scene together again, and show it to the Screen.
// So a channel that starts late needs nothing from the host but its next frame.
//
// Positions are in metres in the body's fixed frame: from its centre, x through longitude 0 and z
// north. A model's own axes are x forward, y right and z down. Angles are radians.
package ig

import (
	"context"
	"errors"
	"time"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Audience is anything that follows a scene.
type Audience interface {
	// Show takes one frame, and must not wait for anything. The Scene and its slices are the
	// caller's again afterwards; what is marked as shared may be kept.
	Show(*Scene)
	// Watching reports whether frames are wanted now. A scene that no one watches is not made.
	Watching() bool
}

// Generator is a bank of channels, whatever drives it. Any goroutine may call it.
type Generator interface {
	Audience
	// Cast asks the channels where rays end, and returns a Hit for each.
	Cast(ctx context.Context, rays []Ray) ([]Hit, error)
	// Laser asks for the range through pixels, and returns a Hit for each.
	Laser(ctx context.Context, pixels []Pixel) ([]Hit, error)
	// Ground asks for the height of the channels' terrain under points, in m above sea level.
	Ground(ctx context.Context, points []geom.Vec) ([]float64, error)
	// Order starts, restarts or ends the channels.
	Order(ctx context.Context, order Order) error
}

// Order is a step in the life of the channels.
type Order string

// The orders. A generator starts its channels unasked, and again only after Start.
const (
	Start   Order = "start"
	Restart Order = "restart" // back to the dashboard
	Exit    Order = "exit"
)

// ErrNoChannel is the error for a question that no channel is there to answer.
var ErrNoChannel = errors.New("no channel is listening")

// Source adds models that are not the world's own, such as a DIS exercise's. Any goroutine may call it.
type Source interface {
	// Supply appends its models as they are now, and the effects that began since the last call.
	// A screen may hold its lock meanwhile, so Supply must not call the Screen.
	Supply(s *Scene, now time.Time)
}

// Screen is one channel, as the protocols that drive it see it. Any goroutine may call it.
type Screen interface {
	// Show takes a frame from the host. It does nothing unless the mode is Coupled.
	Show(*Scene)
	// ID is the channel's number, by which it picks its View.
	ID() int
	Mode() Mode
	// Couple starts the channel for a host, and reports false if a person has started it already.
	Couple() bool
	// Restart goes back to the dashboard, and forgets the host's scene.
	Restart()
	// World is the ground that it draws: the host's if it has been shown one, or else its own.
	World() *World
	// Cast follows a ray through the ground and models of the latest frame.
	Cast(Ray) Hit
	// Laser is Cast from the eye through a pixel, past the platform's own model.
	Laser(Pixel) Hit
}

// Mode is who started a channel.
type Mode string

// The modes.
const (
	Dashboard Mode = "dashboard" // no one yet
	Coupled   Mode = "coupled"   // a host; the joystick is ignored
	Stealth   Mode = "stealth"   // a person; hosts are ignored, but DIS is not
)

// Ray is a line of sight.
type Ray struct {
	From, To geom.Vec
	Ignore   ID // a model that it passes through, or None
}

// Pixel is a direction in one channel's view. Zero is its centre; right and up are positive.
type Pixel struct {
	Channel            int
	Azimuth, Elevation float64
}

// Hit is where a ray ended.
type Hit struct {
	Hit    bool
	Range  float64 // m from its start
	At     geom.Vec
	Normal geom.Vec
	Model  ID // None for the ground
}
