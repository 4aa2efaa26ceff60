package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// maxCached is how many compiled plug-ins stay on disk. One in Go takes about 10 MB.
const maxCached = 32

var cacheName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// cacheDir returns the folder for this code's machine code, or "" to go without. Unless store is set,
// it is one that is there already. GANTRY_CACHE names another place for them all, or is "off".
func cacheDir(code []byte, store bool) string {
	base := os.Getenv("GANTRY_CACHE")
	if base == "off" {
		return ""
	}
	if base == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(user, "gantry")
	}
	dir := filepath.Join(base, "plugins", digestOf(code))
	_, err := os.Stat(dir)
	switch {
	case err == nil && store:
		_ = os.Chtimes(dir, time.Time{}, time.Now()) // at worst it is pruned early
	case err == nil:
	case !store || os.MkdirAll(dir, 0o700) != nil:
		return ""
	default:
		prune(filepath.Dir(dir))
	}
	return dir
}

func dropCache(dir string, store bool) {
	if store {
		_ = os.RemoveAll(dir) // at worst it is compiled twice again
	}
}

// prune removes all but the most recently used.
func prune(base string) {
	entries, _ := os.ReadDir(base) // then there is nothing to prune
	var used []os.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil && cacheName.MatchString(e.Name()) {
			used = append(used, info)
		}
	}
	slices.SortFunc(used, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range used[min(len(used), maxCached):] {
		dropCache(filepath.Join(base, info.Name()), true)
	}
}
