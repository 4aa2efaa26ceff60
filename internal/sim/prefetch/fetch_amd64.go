package prefetch

//go:noescape
func fetch(runs []uintptr)
