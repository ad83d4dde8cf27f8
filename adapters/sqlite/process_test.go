package sqlite

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"icode/ports"
)

const rootVariable, idVariable = "STORE_TEST_ROOT", "STORE_TEST_ID"

// TestWriterProcess is the body of the processes that the tests below start. It
// stores one item for each line of input, and answers each once it is stored.
func TestWriterProcess(t *testing.T) {
	root := os.Getenv(rootVariable)
	if root == "" {
		t.Skip("runs only as a child of another test")
	}
	s := New(root, func(w ports.Warning) { fmt.Println(w.Code) })
	var log ports.SessionLog
	for seq, lines := 1, bufio.NewScanner(os.Stdin); lines.Scan(); seq++ {
		if log == nil {
			log = create(t, s, ports.SessionRecord{ID: os.Getenv(idVariable)})
		}
		check(t, log.Append(t.Context(), prompt(seq, lines.Text())))
		fmt.Println("stored")
	}
	check(t, s.Close())
}

type writer struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startWriter(t *testing.T, root, id string) writer {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestWriterProcess$")
	cmd.Env = append(os.Environ(), rootVariable+"="+root, idVariable+"="+id)
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	return writer{cmd, in, bufio.NewReader(out)}
}

// writeTogether has 16 processes store a session each, and returns what they printed.
func writeTogether(t *testing.T, root string) string {
	writers := make([]writer, 16)
	for i := range writers {
		writers[i] = startWriter(t, root, id(i))
	}
	for _, w := range writers {
		_, err := io.WriteString(w.in, "one\ntwo\nthree\n")
		check(t, err)
		check(t, w.in.Close())
	}
	var printed strings.Builder
	for _, w := range writers {
		output, _ := io.ReadAll(w.out)
		if err := w.Wait(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		printed.Write(output)
	}
	s := open(t, root)
	for i := range writers {
		wantItems(t, s, id(i), prompt(1, "one"), prompt(2, "two"), prompt(3, "three"))
	}
	return printed.String()
}

func TestManyProcessesShareAFreshHome(t *testing.T) {
	wantEqual(t, strings.Count(writeTogether(t, filepath.Join(t.TempDir(), "home")), "corrupt"), 0)
}

func TestManyProcessesMoveACorruptDatabaseAsideOnce(t *testing.T) {
	root := t.TempDir()
	plant(t, root, garbage)
	wantEqual(t, strings.Count(writeTogether(t, root), "session_store_corrupt"), 1)
	wantEqual(t, setAside(t, root), []string{garbage})
}

func TestKilledProcessFreesItsClaimAndKeepsItsItems(t *testing.T) {
	root := t.TempDir()
	w := startWriter(t, root, id(1))
	_, err := io.WriteString(w.in, "done\n")
	check(t, err)
	answer, err := w.out.ReadString('\n')
	check(t, err)
	wantEqual(t, answer, "stored\n")

	s := open(t, root)
	_, _, err = s.Claim(t.Context(), id(1))
	wantError(t, err, ports.CodeSessionBusy, ports.ShortID(id(1)))
	wantError(t, s.Delete(t.Context(), id(1)), ports.CodeSessionBusy, "")
	check(t, s.Close())

	check(t, w.Process.Kill())
	_ = w.Wait()
	log, _, err := s.Claim(t.Context(), id(1))
	check(t, err)
	check(t, log.Close())
	wantItems(t, s, id(1), prompt(1, "done"))
}

func TestClaimExcludesItsOwnProcessAndIsNotInherited(t *testing.T) {
	s := open(t, t.TempDir())
	log := create(t, s, ports.SessionRecord{ID: id(1)})
	_, _, err := s.Claim(t.Context(), strings.ToUpper(id(1)))
	wantError(t, err, ports.CodeSessionBusy, "")

	child := startWriter(t, t.TempDir(), id(2))
	// The collector closes the file without unlocking, as the death of the process would.
	log.(*sessionLog).lock = nil
	var next ports.SessionLog
	for deadline := time.Now().Add(10 * time.Second); err != nil && time.Now().Before(deadline); {
		runtime.GC()
		next, _, err = s.Claim(t.Context(), id(1))
	}
	check(t, err)
	check(t, next.Close())
	wantError(t, next.Append(t.Context(), prompt(1, "late")), ports.CodeSessionClosed, "")
	check(t, child.in.Close())
	check(t, child.Wait())
}
