// Package content holds Gantry's built-in parts, crafts, star systems and scenarios. They are
// ordinary files, in the formats that users write.
package content

import "embed"

// Files has the folders parts, systems, railways, crafts and scenarios.
//
//go:embed parts systems railways crafts scenarios
var Files embed.FS

// Arena is the arena's built-in map.
//
//go:embed arena/ember.xml
var Arena string
