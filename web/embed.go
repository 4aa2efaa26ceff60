// Package web holds Gantry's pages, which the HTTP link serves. It is not a stable API.
package web

import "embed"

// Files are the pages and all that they load.
//
//go:embed *.html *.svg */*.css */*.js
var Files embed.FS
