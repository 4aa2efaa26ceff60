package peer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/share"
)

// DefaultPort is the one that an address with none stands for.
const DefaultPort = "8380"

// KeyListen turns hosting on.
const KeyListen = "multiplayer.listen"

// The settings that flags of "gantry join" also give.
const (
	KeyName  = "multiplayer.name"
	KeyDrive = "multiplayer.drive"
)

const (
	keyPassword = "multiplayer.password"
	keyRunning  = "multiplayer.sync.running"
	keyStop     = "multiplayer.sync.stop"
)

// Keys are the link's settings.
var Keys = []settings.Key{
	{Name: KeyListen, Default: "off", Help: "the host's UDP address, or `on` for 127.0.0.1:" + DefaultPort + "; `--lan` widens a loopback one to every interface; `join` ignores it"},
	{Name: keyPassword, Help: "the host and its peers must all have the same; in a file, `#` and `//` start a comment, so leave them out of it"},
	{Name: KeyName, Help: "what the others call you, in up to 32 characters; by default `host` or `peer`"},
	{Name: KeyDrive, Default: share.Any, Help: "the id of the vehicle to drive; `any` for the first that is free; or `none`, to watch or to host with no seat"},
	{Name: keyRunning, Default: "1.5", Help: "metres that a moving vehicle may be out before it is put back, 0.001 to 1000"},
	{Name: keyStop, Default: "0.2", Help: "the same for one that stands; not the larger of the two"},
}

// Config is the link's settings, checked.
type Config struct {
	Listen      string // empty if it is off
	Password    string
	Name, Drive string
	Margins     share.Margins
	Scenario    string // the name that a host gives its peers
}

// The range of a margin, in m.
const (
	leastMargin = 0.001
	mostMargin  = 1000
)

func checkMargins(m share.Margins) error {
	if !(m.Stop >= leastMargin && m.Stop <= m.Running && m.Running <= mostMargin) {
		return fmt.Errorf("%s (%g) may not be more than %s (%g)", keyStop, m.Stop, keyRunning, m.Running)
	}
	return nil
}

// ReadConfig checks the settings. name is for one who has set none.
func ReadConfig(s *settings.Settings, name string) (Config, error) {
	c := Config{Listen: s.Get(KeyListen), Password: s.Get(keyPassword), Name: cmp.Or(s.Get(KeyName), name), Drive: s.Get(KeyDrive)}
	if strings.EqualFold(c.Listen, "off") {
		c.Listen = ""
	} else if strings.EqualFold(c.Listen, "on") {
		c.Listen = "127.0.0.1:" + DefaultPort
	}
	if word := strings.ToLower(c.Drive); word == share.Any || word == share.None {
		c.Drive = word
	}
	if err := share.CheckName(c.Name); err != nil {
		return c, fmt.Errorf("%s: %s: %w", s.Where(KeyName), KeyName, err)
	}
	for _, m := range []struct {
		key string
		to  *float64
	}{{keyRunning, &c.Margins.Running}, {keyStop, &c.Margins.Stop}} {
		f, err := strconv.ParseFloat(s.Get(m.key), 64)
		if *m.to = f; err != nil || !(f >= leastMargin && f <= mostMargin) {
			return c, fmt.Errorf("%s: %s takes metres from %g to %d, such as 1.5, not %q", s.Where(m.key), m.key, leastMargin, mostMargin, s.Get(m.key))
		}
	}
	if err := checkMargins(c.Margins); err != nil {
		if s.IsSet(keyStop) {
			return c, fmt.Errorf("%s: %w", s.Where(keyStop), err)
		}
		return c, fmt.Errorf("%s: %w", s.Where(keyRunning), err)
	}
	return c, nil
}
