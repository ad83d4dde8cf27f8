//go:build unix

package tui

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// The test plays the shell, and copies of it the chat. Each is new, since Go's first start of a program differs.
func TestTheShellSeesEveryStopWhileProgramsAreStarting(t *testing.T) {
	const role = "ICODE_TEST_SUSPENDING"
	if os.Getenv(role) != "" {
		stopAmidStarts()
		return
	}
	for range 40 {
		job := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		job.Env, job.SysProcAttr = append(os.Environ(), role+"=1"), &syscall.SysProcAttr{Setpgid: true}
		continueOften(t, job)
	}
}

func stopAmidStarts() {
	ran := make(chan error)
	for range 4 {
		go func() {
			for {
				ran <- exec.Command("/bin/sh", "-c", ":").Run()
			}
		}()
	}
	runtime.Gosched()
	stopUntilContinued()
	for <-ran == nil {
		stopUntilContinued()
	}
}

func continueOften(t *testing.T, job *exec.Cmd) {
	t.Helper()
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	kill := func() { _ = syscall.Kill(-job.Process.Pid, syscall.SIGKILL) }
	defer func() {
		kill()
		_ = job.Wait()
	}()
	defer time.AfterFunc(time.Minute, kill).Stop()

	for stop := range 5 {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(job.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || !status.Stopped() {
			t.Fatalf("stop %d never reached the shell: status %#x, error %v", stop+1, status, err)
		}
		if err := syscall.Kill(-job.Process.Pid, syscall.SIGCONT); err != nil {
			t.Fatal(err)
		}
	}
}
