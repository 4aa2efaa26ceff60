//go:build !wasm

package plugin

import "embed"

// Source is this package's own files. "gantry plugin new" copies them, so that a plug-in builds with no network.
//
//go:embed *.go
var Source embed.FS
