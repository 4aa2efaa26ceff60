package dis

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const inNamespace = "GANTRY_TEST_IN_NAMESPACE"

// The main thread stands for the process in "netns PID", so no test may move it.
func init() { runtime.LockOSThread() }

// TestOnALAN uses real broadcasts and multicasts, so it runs itself again in a network namespace of
// its own, and cables that to a second one which plays another machine.
func TestOnALAN(t *testing.T) {
	if os.Getenv(inNamespace) == "" {
		rerunInNamespace(t)
		return
	}
	if all, err := net.Interfaces(); err != nil || slices.ContainsFunc(all, func(in net.Interface) bool { return in.Flags&net.FlagUp != 0 }) {
		t.Fatalf("this is not a new namespace: %v, %v", all, err)
	}
	// The far namespace belongs to this thread alone, which ends with the test.
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWNET); err != nil {
		t.Skipf("cannot make a second network namespace: %v", err)
	}
	here := func(f func()) { // on another thread, and so in the process's namespace
		done := make(chan struct{})
		go func() { defer close(done); f() }()
		if <-done; t.Failed() {
			t.FailNow()
		}
	}
	if out, err := ip("link add far type veth peer name near netns " + strconv.Itoa(os.Getpid())); err != nil {
		t.Skipf("cannot make a virtual cable: %v: %s", err, out)
	}
	mustIP(t, "link set lo up", "addr add 10.77.0.2/24 dev far", "link set far up", "route add default dev far")
	here(func() { mustIP(t, "link set lo up", "addr add 10.77.0.1/24 dev near", "link set near up") })

	for _, way := range []struct{ nearListen, nearSend, farListen, farSend string }{
		{"10.77.0.1", "10.77.0.2", "10.77.0.2", "10.77.0.1"},
		{"broadcast", "broadcast", "10.77.0.2", "10.77.0.255"},
		{"10.77.0.1", "broadcast", "broadcast", "10.77.0.255"},
		{"239.1.2.3@near", "239.1.2.3@10.77.0.1", "239.1.2.3", "239.1.2.3"},
	} {
		t.Log(way)
		var near, private, otherGroup *Link
		here(func() {
			near = openLink(t, "dis.listen="+way.nearListen, "dis.send="+way.nearSend, "dis.site=1", "dis.heartbeat=0.01")
			private, otherGroup = openLink(t, "dis.listen=local"), openLink(t, "dis.listen=239.1.2.4@near")
		})
		far := openLink(t, "dis.listen="+way.farListen, "dis.send="+way.farSend, "dis.site=2", "dis.heartbeat=0.01")
		stops := []func(){start(t, near), start(t, far), start(t, private), start(t, otherGroup)}
		meet(t, 1, near, far) // far's goroutines see near's interfaces, so it may not know its own echo
		for _, stop := range stops {
			stop()
		}
		if a, b := private.Status(), otherGroup.Status(); a.PacketsIn+b.PacketsIn != 0 {
			t.Errorf("overheard:\n%+v\n%+v", a, b)
		}
	}
}

func rerunInNamespace(t *testing.T) {
	if _, err := exec.LookPath("ip"); err != nil {
		t.Skip("broadcast and multicast are not tested: they need the ip command, from iproute2")
	}
	var out strings.Builder
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), inNamespace+"=1"), &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := cmd.Start(); err != nil {
		t.Skipf("broadcast and multicast are not tested: cannot make a network namespace: %v", err)
	}
	switch err := cmd.Wait(); {
	case err == nil && strings.Contains(out.String(), "--- SKIP"):
		t.Skipf("broadcast and multicast are not tested:\n%s", &out)
	case err != nil || !strings.Contains(out.String(), "--- PASS"):
		t.Fatalf("%v\n%s", err, &out)
	}
}

// ip runs the command in the calling thread's namespace.
func ip(args string) ([]byte, error) {
	return exec.Command("ip", strings.Fields(args)...).CombinedOutput()
}

func mustIP(t *testing.T, commands ...string) {
	t.Helper()
	for _, args := range commands {
		if out, err := ip(args); err != nil {
			t.Fatalf("ip %s: %v: %s", args, err, out)
		}
	}
}
