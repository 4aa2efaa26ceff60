// Package web holds Gantry's pages, which its HTTP servers serve. It is not a stable API.
package web

import "embed"

// Files are the pages and all that they load.
//
//go:embed *.html *.svg */*.css */*.js channel
var Files embed.FS
