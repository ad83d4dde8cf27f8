//go:build unix

package run

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// ICODE_KILLS=300 runs that many; each has its number for a seed.
func TestAfterAKillTheSessionContinuesAndRollsBackExactly(t *testing.T) {
	t.Parallel()
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("ICODE_KILLS"), "6"))
	harness.Must(t, err)
	for seed := range kills {
		during := []string{"command", "edit", "rollback"}[seed%3]
		t.Run(fmt.Sprint(during, seed), func(t *testing.T) {
			k := newKill(t, seed)
			before := treeOf(t, k.Dir)
			id := k.run(during)
			goOn := func() { harness.Contains(t, k.Run(e2e.Task("Go on", "-s", id)...).OK().Stdout, "Going on.") }
			continueFirst := k.random.IntN(2) == 0
			if continueFirst {
				goOn()
			}
			result := k.Run("sessions", "rollback", id, "to", "0")
			if finished := during == "rollback" && strings.Contains(result.Stderr, "no turn"); !finished {
				result.OK()
			}
			if after := treeOf(t, k.Dir); !maps.Equal(after, before) {
				t.Errorf("the tree is %.60q,\nand was %.60q", after, before)
			}
			if !continueFirst {
				goOn()
			}
		})
	}
}

// kill is a world whose model makes a seeded series of changes.
type kill struct {
	*harness.World
	t      *testing.T
	random *rand.Rand
	model  *fake.Server
	// steps alternates commands with edits.
	steps []fake.Step
	// commands is a pipe that every command holds open.
	commands int
}

func newKill(t *testing.T, seed int) *kill {
	k := &kill{World: harness.New(t), t: t, random: rand.New(rand.NewPCG(uint64(seed), 0))}
	k.Write(".gitignore", ".env\ndata\n")
	names := []string{".env", "data/app.db", "photo.jpg", "src/a.go", "src/deep/b.go", "notes with spaces"}
	for i := range 20 {
		names = append(names, fmt.Sprint("many/", i))
	}
	for _, name := range names {
		k.Write(name, strings.Repeat(name+"\x00\xff\n", 1+k.random.IntN(2000)))
	}
	pipe := filepath.Join(k.Home, "commands")
	harness.Must(t, errors.Join(os.Symlink("src/a.go", k.Path("link")), syscall.Mkfifo(pipe, 0o600)))
	var err error
	k.commands, err = syscall.Open(pipe, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	harness.Must(t, err)
	t.Cleanup(func() { _ = syscall.Close(k.commands) })

	changes := []string{
		"rm -f A",
		"echo more >> A",
		": > A",
		"mv A B",
		"cp A B",
		"chmod 700 A",
		"rm -f A; ln -s elsewhere A",
		"rm -r src",
		"mv data store",
		"mkdir -p new/folder; cp A new/folder",
		"for f in many/*; do echo x > $f; done",
	}
	for step := range 3 {
		script := []string{"exec 9> ~/commands", "test -e ~/killed && exit"}
		for range 6 {
			pick := func(list []string) string { return list[k.random.IntN(len(list))] }
			files := strings.NewReplacer("A", "'"+pick(names)+"'", "B", "'"+pick(names)+"'")
			script = append(script, files.Replace(pick(changes)), "echo >> ~/progress")
		}
		text := fmt.Sprint("text", step)
		k.Write(text, "old\n")
		k.steps = append(k.steps, e2e.Bash(strings.Join(script, "\n")), fake.Reply(
			e2e.ReadFile(text), e2e.EditFile(text, "old", "new"),
			fake.Call("write_file", fake.Args{"path": "made/" + text, "content": strings.Repeat("line\n", 20_000)})))
	}
	k.model = k.Model(fake.Chat)
	k.model.Otherwise(fake.From(func(r fake.Request) fake.Step {
		if done := len(r.Texts(fake.Tool)); !slices.Contains(r.Texts(fake.User), "Go on") && done < 12 {
			return k.steps[done/4*2+done%4]
		}
		return fake.Say("Going on.")
	}))
	return k
}

// run kills icode in the middle of something, and gives the session.
func (k *kill) run(during string) (id string) {
	process := k.Start(e2e.Task("Change things")...)
	var begun func() bool
	switch point := k.random.IntN(18); during {
	case "command":
		begun = func() bool {
			progress, _ := os.ReadFile(filepath.Join(k.Home, "progress"))
			return len(progress) > point
		}
	case "edit":
		begun = func() bool { return len(k.model.Requests()) >= 2+point%3*2 }
	default:
		process.Wait().OK()
		id = k.onlySession()
		process = k.Start("sessions", "rollback", id, "to", "0")
		begun = func() bool {
			text, _ := os.ReadFile(k.Path("text2")) // the last that it restores
			history, _ := os.ReadFile(filepath.Join(k.Config, "sessions", id, "snapshots", "trail.jsonl"))
			return point == 0 || strings.Contains(string(history), `"intent"`) || string(text) == "old\n"
		}
	}
	for deadline := time.Now().Add(time.Minute); !begun(); <-time.After(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			k.t.Fatalf("no %s began: %s", during, process.Stderr())
		}
	}
	<-time.After(time.Duration(k.random.IntN(1<<k.random.IntN(16))) * time.Microsecond) // this spreads the kills
	process.Signal(os.Kill)
	k.t.Log("exit status", process.Wait().Status)
	k.Write(filepath.Join(k.Home, "killed"), "")
	harness.Eventually(k.t, "the commands to end", func() bool {
		_, err := syscall.Read(k.commands, make([]byte, 1))
		return err == nil
	})
	if id == "" {
		id = k.onlySession()
	}
	return id
}

func (k *kill) onlySession() string {
	var sessions []struct{ ID string }
	k.Run("sessions", "list", "--json").OK().Decode(&sessions)
	return sessions[0].ID
}

// treeOf maps each path outside .git to its mode and its content or target.
func treeOf(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	harness.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return cmp.Or(err, fs.SkipDir)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		found[path[len(dir):]] = fmt.Sprint(info.Mode(), len(content), content)
		return nil
	}))
	return found
}
