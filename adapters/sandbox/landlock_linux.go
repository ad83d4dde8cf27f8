//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"icode/ports"
)

// The versions of Landlock that brought what is used here.
const (
	abiTruncate = 3 // before it, any file could be emptied
	abiScopes   = 6
	abiSockets  = 9
)

const (
	fileWrites   = ll.AccessFSWriteFile | ll.AccessFSTruncate
	folderWrites = fileWrites | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSRefer |
		ll.AccessFSMakeDir | ll.AccessFSMakeReg | ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeSym
	// A new device file would lead to the disks, so no place allows one.
	allWrites = folderWrites | ll.AccessFSMakeChar | ll.AccessFSMakeBlock
)

func enforceable() error {
	switch abi, err := ll.LandlockGetABIVersion(); {
	case err != nil:
		return fmt.Errorf("this kernel or container does not offer Landlock (%w)", err)
	case abi < abiTruncate:
		return fmt.Errorf("this kernel has version %d of Landlock, and version %d (Linux 6.2) is needed", abi, abiTruncate)
	}
	return nil
}

// become limits this thread, which is the one that survives exec.
func become(r rules, argv []string) error {
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot give up new privileges: %w", err)
	}
	if len(r.Mounts) > 0 {
		if err := mountAll(r.Mounts); err != nil {
			return fmt.Errorf("cannot protect the repository's settings: %w", err)
		}
	}
	if err := limitWrites(r, abi); err != nil {
		return fmt.Errorf("cannot limit writes: %w", err)
	}
	if !r.Network {
		if err := limitSockets(abi >= abiSockets); err != nil {
			return fmt.Errorf("cannot turn the network off: %w", err)
		}
	}
	if r.Trial {
		os.Exit(0)
	}
	return syscall.Exec(program, argv, os.Environ())
}

// limitWrites also keeps the program from services outside, such as Docker, that would write for it.
func limitWrites(r rules, abi int) error {
	handled := ll.RulesetAttr{HandledAccessFS: allWrites}
	if abi >= abiScopes {
		handled.Scoped = ll.ScopeAbstractUnixSocket | ll.ScopeSignal
	}
	if abi >= abiSockets {
		handled.HandledAccessFS |= ll.AccessFSResolveUnix
	}
	ruleset, err := ll.LandlockCreateRuleset(&handled, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	devices := []string{"/dev/null", "/dev/zero", "/dev/full"}
	if own, err := os.Readlink("/proc/self/fd/0"); r.Terminal && err == nil {
		devices = append(devices, "/dev/tty", own)
	}
	for _, path := range slices.Concat(r.Writable, devices) {
		if err := allowAround(ruleset, path, r.Closed); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return ll.LandlockRestrictSelf(ruleset, 0)
}

// allowAround opens a place but for the closed paths in it. Landlock's rights reach
// all that is below a folder, so one that leads to a closed path gets none, and
// its other entries get their own.
func allowAround(ruleset int, path string, closed []string) error {
	if !slices.ContainsFunc(closed, func(other string) bool { return ports.Within(path, other) }) {
		return allow(ruleset, path)
	}
	if slices.Contains(closed, path) {
		return nil
	}
	entries, _ := os.ReadDir(path) // what cannot be listed stays closed
	for _, entry := range entries {
		if err := allowAround(ruleset, filepath.Join(path, entry.Name()), closed); err != nil {
			return err
		}
	}
	return nil
}

// allow passes over a place that is missing, out of reach or has become a link.
func allow(ruleset int, path string) error {
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) || errors.Is(err, unix.ELOOP) {
		return nil
	} else if err != nil {
		return err
	}
	defer unix.Close(fd)
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	rule := ll.PathBeneathAttr{AllowedAccess: fileWrites, ParentFd: fd}
	if info.Mode&unix.S_IFMT == unix.S_IFDIR {
		rule.AllowedAccess = folderWrites
	}
	return ll.LandlockAddPathBeneathRule(ruleset, &rule, 0)
}
