package director

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const (
	keyView       = "visual.view"
	keyEye        = "visual.eye"
	keyHour       = "visual.hour"
	keyVisibility = "visual.visibility"
)

// Keys are the settings of what the channels show.
var Keys = []settings.Key{
	{Name: keyView, List: true, Help: "where a channel looks: `CHANNEL YAW [PITCH ROLL [WIDTH [HEIGHT [X Y Z]]]]`"},
	{Name: keyEye, Help: "the eyepoint: `X Y Z [YAW PITCH ROLL]`, in the active vessel's axes from its command part"},
	{Name: keyHour, Help: "holds the picture's sun at this local hour, 0 to 24; by default it is where the world has it"},
	{Name: keyVisibility, Help: "the picture's visibility, in metres; by default the air is clear"},
}

const (
	defaultWidth = 60  // degrees
	widestView   = 170 // degrees
	farthestEye  = 1e5 // m from the vessel
)

func (w *wishes) read(s *settings.Settings) error {
	for _, key := range []struct {
		name   string
		counts []int
		form   string
		take   func(n []float64) error
	}{
		{keyView, []int{2, 4, 5, 6, 9}, `CHANNEL YAW [PITCH ROLL [WIDTH [HEIGHT [X Y Z]]]], such as "1 -45 0 0 45"`, w.takeView},
		{keyEye, []int{3, 6}, `X Y Z [YAW PITCH ROLL], such as "0.5 0 -1"`, w.takeEye},
		{keyHour, []int{1}, "one number, such as 17.5", func(n []float64) error { w.sky.Hour = &n[0]; return w.sky.check() }},
		{keyVisibility, []int{1}, "one number of metres, such as 800", func(n []float64) error { w.sky.Visibility = n[0]; return w.sky.check() }},
	} {
		for _, e := range s.Entries(key.name) {
			if e.Value == "" {
				continue
			}
			n, ok := numbers(e.Value)
			err := errors.New("write " + key.form)
			if ok && slices.Contains(key.counts, len(n)) {
				err = key.take(n)
			}
			if err != nil {
				return fmt.Errorf("%s: %s %.80q: %w", e.Where, key.name, e.Value, err)
			}
		}
	}
	return nil
}

// numbers reads a list that is parted by spaces. A comma may follow a number, but not stand in one.
func numbers(text string) (list []float64, ok bool) {
	for _, word := range strings.Fields(text) {
		f, err := strconv.ParseFloat(strings.TrimSuffix(word, ","), 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, false
		}
		list = append(list, f)
	}
	return list, true
}

func (w *wishes) takeView(given []float64) error {
	n := [9]float64{4: defaultWidth}
	copy(n[:], given)
	if n[0] != math.Trunc(n[0]) || n[0] < 0 || n[0] >= ig.MaxViews {
		return errChannel
	}
	if slices.ContainsFunc(w.views, func(v ig.View) bool { return v.Channel == int(n[0]) }) {
		return fmt.Errorf("channel %v has a view already", n[0])
	}
	return w.aim(int(n[0]), aim{Yaw: n[1], Pitch: n[2], Roll: n[3], Width: n[4], Height: n[5], Offset: [3]float64(n[6:])})
}

func (w *wishes) takeEye(given []float64) error {
	var n [6]float64
	copy(n[:], given)
	w.eye = &eyepoint{Pos: geom.V(n[0], n[1], n[2]), Rot: geom.Euler(n[3]*geom.Degree, n[4]*geom.Degree, n[5]*geom.Degree)}
	if w.eye.Pos.Len() > farthestEye {
		return errOffset
	}
	return nil
}

var (
	errChannel = fmt.Errorf("a channel is a whole number from 0 to %d", ig.MaxViews-1)
	errOffset  = fmt.Errorf("the offset may be %g m at most", farthestEye)
)

// aim is a view as users give it, in degrees and metres.
type aim struct {
	Yaw    float64    `json:"yaw"`
	Pitch  float64    `json:"pitch"`
	Roll   float64    `json:"roll"`
	Width  float64    `json:"width"`
	Height float64    `json:"height"` // 0 leaves it to the screen's shape
	Offset [3]float64 `json:"offset"`
}

func (w *wishes) aim(channel int, a aim) error {
	offset := geom.V(a.Offset[0], a.Offset[1], a.Offset[2])
	switch {
	case a.Width < 0.1 || a.Width > widestView || a.Height < 0 || a.Height > widestView:
		return fmt.Errorf("the width must be from 0.1 to %d degrees, and the height from 0 to the same", widestView)
	case max(math.Abs(a.Yaw), math.Abs(a.Pitch), math.Abs(a.Roll)) > 360:
		return errors.New("yaw, pitch and roll must be from -360 to 360 degrees")
	case offset.Len() > farthestEye:
		return errOffset
	}
	v, across, up := w.view(channel), a.Width/2*geom.Degree, a.Height/2*geom.Degree
	*v = ig.View{
		Channel: channel, Overlay: v.Overlay, Offset: offset, Left: -across, Right: across, Top: up, Bottom: -up,
		Yaw: a.Yaw * geom.Degree, Pitch: a.Pitch * geom.Degree, Roll: a.Roll * geom.Degree,
	}
	return nil
}

// view returns a channel's view, and gives it one that looks straight ahead if it has none.
func (w *wishes) view(channel int) *ig.View {
	i := slices.IndexFunc(w.views, func(v ig.View) bool { return v.Channel == channel })
	if i < 0 {
		const half = defaultWidth / 2 * geom.Degree
		i, w.views = len(w.views), append(w.views, ig.View{Channel: channel, Left: -half, Right: half})
	}
	return &w.views[i]
}

func (w *weather) check() error {
	switch {
	case w.Hour != nil && (*w.Hour < 0 || *w.Hour > 24):
		return errors.New("the hour must be from 0 to 24")
	case w.Visibility < 0 || w.Visibility > maxVisibility:
		return fmt.Errorf("the visibility must be from 0, which is clear air, to %.0f m", maxVisibility)
	}
	return nil
}
