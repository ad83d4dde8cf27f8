//go:build interop && linux

package interop

import (
	"bytes"
	"flag"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"icode/test/harness"
)

// installedVariable tells a test that it is in the namespace, and where its programs are.
const installedVariable = "ICODE_INTEROP_INSTALLED"

// onlyLoopback is for servers that listen on every address. It installs them, which needs the
// network, and runs the test again in a network namespace. Only that run is inside, and may go on.
func onlyLoopback(t *testing.T, install func() string) (installed string, inside bool) {
	if installed = os.Getenv(installedVariable); installed != "" {
		raiseLoopback(t)
		return installed, true
	}
	selection := "^" + t.Name() + "$"
	if _, subtests, found := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); found {
		selection += "/" + subtests
	}
	self, err := os.Executable()
	harness.Must(t, err)
	var output bytes.Buffer
	again := exec.CommandContext(t.Context(), self, "-test.v", "-test.parallel=2", "-test.run="+selection)
	again.Env = append(os.Environ(), installedVariable+"="+install())
	again.Stdout, again.Stderr = &output, &output
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := again.Start(); err != nil {
		t.Skipf("its servers listen on every address, and no network namespace can be made: %v", err)
	}
	err = again.Wait()
	t.Logf("in the namespace:\n%s", &output)
	harness.Must(t, err)
	if strings.Contains(output.String(), "--- SKIP: "+t.Name()+" (") {
		t.Skip("it was skipped in the namespace")
	}
	return "", false
}

// raiseLoopback first makes sure that the namespace is a new one, in which nothing is up.
func raiseLoopback(t *testing.T) {
	interfaces, err := net.Interfaces()
	harness.Must(t, err)
	for _, found := range interfaces {
		if found.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp {
			t.Fatalf("%s is up, so this is not the test's own namespace; unset %s", found.Name, installedVariable)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	harness.Must(t, err)
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	harness.Must(t, err)
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		t.Skipf("loopback cannot be brought up in a network namespace: %v", err)
	}
}
