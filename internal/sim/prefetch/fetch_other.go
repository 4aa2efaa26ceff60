//go:build !amd64

package prefetch

func fetch([]uintptr) {}
