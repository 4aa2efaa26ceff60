package gauge

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const inNamespace = "GANTRY_TEST_IN_NAMESPACE"

// TestDiscoveryOnALAN uses --lan and real broadcasts, so it runs itself again in a network
// namespace of its own, and cables that to a second one which plays the tablet.
func TestDiscoveryOnALAN(t *testing.T) {
	if os.Getenv(inNamespace) == "" {
		rerunInNamespace(t)
		return
	}
	if interfaces, err := net.Interfaces(); err != nil || !allDown(interfaces) {
		t.Fatalf("this is not a new namespace: %v, %v", interfaces, err)
	}

	// The tablet's namespace belongs to this thread alone, which ends with the test.
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWNET); err != nil {
		t.Skipf("cannot make a second network namespace: %v", err)
	}
	if err := ip("link add tablet type veth peer name server netns " + strconv.Itoa(os.Getpid())); err != "" {
		t.Skipf("cannot make a virtual cable: %s", err)
	}
	mustIP(t, "addr add 10.77.0.2/24 dev tablet", "addr add 10.88.0.2/24 dev tablet", "link set tablet up")
	tablet, stranger := newClient(t, "0.0.0.0:37868"), newClient(t, "10.88.0.2:0")

	var l *Link
	done := make(chan struct{})
	go func() { // on another thread, and so in the server's namespace
		defer close(done)
		mustIP(t, "link set lo up", "addr add 10.77.0.1/24 dev server", "link set server up", "route add default dev server")
		l, _ = startLink(t, "pad", true)
	}()
	if <-done; t.Failed() {
		return
	}

	tablet.read(serverAnnounce)
	if tablet.server.String() != "10.77.0.1:37868" {
		t.Fatalf("the announce came from %v", tablet.server)
	}
	stranger.server = tablet.server
	stranger.write(clientAnnounce)
	tablet.write(clientAnnounce)
	tablet.setThrottle(50)
	for l.Status().Errors["subnet"] == 0 {
		tablet.state()
	}
	s := l.Status()
	delete(s.Errors, "send") // the first announce may beat the cable coming up
	if s.Clients != 1 || s.PacketsIn != 3 || len(s.Errors) != 1 {
		t.Errorf("want the tablet served, the stranger refused and its own broadcast ignored: %+v", s)
	}
}

// The main thread stands for the process in "netns PID", so no test may move it.
func init() { runtime.LockOSThread() }

func allDown(interfaces []net.Interface) bool {
	for _, in := range interfaces {
		if in.Flags&net.FlagUp != 0 {
			return false
		}
	}
	return true
}

func rerunInNamespace(t *testing.T) {
	if _, err := exec.LookPath("ip"); err != nil {
		t.Skip("broadcast discovery is not tested: it needs the ip command, from iproute2")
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
		t.Skipf("broadcast discovery is not tested: cannot make a network namespace: %v", err)
	}
	switch err := cmd.Wait(); {
	case err == nil && strings.Contains(out.String(), "--- SKIP"):
		t.Skipf("broadcast discovery is not tested:\n%s", &out)
	case err != nil || !strings.Contains(out.String(), "--- PASS"):
		t.Fatalf("%v\n%s", err, &out)
	}
}

// ip runs the command in the calling thread's namespace, and returns its complaint if it fails.
func ip(args string) string {
	if out, err := exec.Command("ip", strings.Fields(args)...).CombinedOutput(); err != nil {
		return "ip " + args + ": " + err.Error() + ": " + string(out)
	}
	return ""
}

func mustIP(t *testing.T, commands ...string) {
	t.Helper()
	for _, args := range commands {
		if err := ip(args); err != "" {
			t.Fatal(err)
		}
	}
}
