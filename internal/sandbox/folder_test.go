package sandbox_test

import (
	"os"
	"strings"
	"testing"
)

func (r rig) order(order, want string) {
	r.tb.Helper()
	r.set("part.box.Clerk.order=" + order)
	if got := r.get("part.box.Clerk.answer").Text; !strings.Contains(got, want) {
		r.tb.Errorf("%s: got %q; want %q", order, got, want)
	}
}

func TestFilesAndSettings(t *testing.T) {
	dir := install(t, probe("MODULE { name = Clerk }", 1))
	own := dir + "/PluginData/modules/"
	write(t, own+"tables/a.txt", "theirs")
	write(t, dir+"/PluginData/other/secret.txt", "secret")
	r := open(t, dir, "test")
	r.GoLive()
	r.order("read tables/a.txt", "theirs <nil>")
	r.order("read b.txt", " no such file")
	for _, name := range []string{"../other/secret.txt", "tables/../../other/secret.txt", dir + "/parts.cfg", `..\secret.txt`, "C:x", ""} {
		for _, verb := range []string{"read ", "write ", "remove "} {
			r.order(verb+name, "is not a plain name inside the plug-in's folder")
		}
	}
	r.order("write new/b.txt", "<nil>")
	r.order("remove tables/a.txt", "<nil>")
	r.order("fill big", "<nil>")
	r.order("fill big", "over its limit of 4 MB")
	r.order("remove big", "<nil>")
	r.order("get", "false -1 0.5 {0 0 0}none")
	r.order("set", "<nil> <nil> <nil> <nil> <nil>")
	r.order("list", "[config.xml new/b.txt]")

	elsewhere := r.reopen()
	elsewhere.GoLive()
	elsewhere.order("read new/b.txt", "mine <nil>")
	elsewhere.order("write carried.txt", "<nil>")
	copied := open(t, dir, "test")
	copied.order("write copied.txt", "<nil>")
	check(t, copied.catalog.Plugins[0].Disk.Flush())

	check(t, r.catalog.Plugins[0].Disk.Flush())
	if entries, _ := os.ReadDir(own); len(entries) != 2 || read(t, own+"new/b.txt") != "mine" || read(t, dir+"/PluginData/other/secret.txt") != "secret" {
		t.Errorf("the folder has %v", entries)
	}
	open(t, dir, "test").order("get", "true 7 0.1 {1 2 3} <a & b>")
}
