package spacecenter

import (
	"github.com/gantry-sim/gantry/internal/krpc/service"
)

// display holds the settings of the game's screen, which scripts set in passing. They read back and do nothing.
type display struct {
	hideUI, hideNavball bool
	mode                cameraMode
}

type (
	camera     struct{}
	cameraMode int32
)

func (s *center) addDisplay() {
	const inert = "It reads back, and changes nothing."
	d := &s.display
	s.Prop("UIVisible", inert, func() bool { return !d.hideUI }, func(on bool) { d.hideUI = !on })
	s.Prop("Navball", inert, func() bool { return !d.hideNavball }, func(on bool) { d.hideNavball = !on })
	s.Get("Camera", "The game's camera, of which only the settings are kept.", func() camera { return camera{} })
	service.NewEnum[cameraMode](s.Service, "CameraMode", "How the game's camera moves.", "Automatic", "Free", "Chase", "Locked", "Orbital", "IVA", "Map")
	class := service.NewValueClass[camera](s.Service, "Camera", "The game's camera, of which only the settings are kept.")
	class.Prop("Mode", inert, func(camera) cameraMode { return d.mode }, func(_ camera, mode cameraMode) { d.mode = mode })
	for _, name := range []string{"Pitch", "Heading", "Distance", "FoV"} {
		var value float32
		class.Prop(name, inert, func(camera) float32 { return value }, func(_ camera, to float32) { value = to })
	}
}
