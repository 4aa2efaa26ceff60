package gamedata

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

const (
	standInFolder = "builtin:parts/stock/"
	// sharedStandIns are those that Gantry's own crafts use too, so they are treated as its own parts are.
	sharedStandIns = standInFolder + "shared.cfg"
)

// IsStandIn reports whether a PART is Gantry's stand-in for one of the game's, or was made from one by patches.
func IsStandIn(n *cfg.Node) bool { return strings.HasPrefix(n.Pos.File, standInFolder) }

// playsGame reports whether a file takes the place of the game's own, for a mod that is loaded without them.
func (f *File) playsGame() bool {
	return strings.HasPrefix(f.Path, standInFolder) && f.Path != sharedStandIns
}

// HasGameParts reports whether the game's own parts are among these nodes.
func HasGameParts(nodes []Node) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool {
		return n.Name == "PART" && (n.File.Cached || strings.Contains("/"+filepath.ToSlash(n.File.Path), "/Squad/"))
	})
}
