//go:build unix

package tui

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// The test plays the shell, and a copy of it the chat.
func TestTheShellSeesEveryStopWhileProgramsAreStarting(t *testing.T) {
	const role, stops = "ICODE_TEST_SUSPENDING", 200
	if os.Getenv(role) != "" {
		ran := make(chan error)
		for range 4 {
			go func() {
				for {
					ran <- exec.Command("true").Run()
				}
			}()
		}
		for <-ran == nil {
			stopUntilContinued()
		}
		return
	}
	job := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	job.Env, job.SysProcAttr = append(os.Environ(), role+"=1"), &syscall.SysProcAttr{Setpgid: true}
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	kill := func() { _ = syscall.Kill(-job.Process.Pid, syscall.SIGKILL) }
	defer func() {
		kill()
		_ = job.Wait()
	}()
	defer time.AfterFunc(time.Minute, kill).Stop()

	for stop := range stops {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(job.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || !status.Stopped() {
			t.Fatalf("stop %d never reached the shell: status %#x, error %v", stop+1, status, err)
		}
		if err := syscall.Kill(-job.Process.Pid, syscall.SIGCONT); err != nil {
			t.Fatal(err)
		}
	}
}
