//go:build unix

package rollback_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"icode/adapters/clock"
	"icode/adapters/osfs"
	"icode/adapters/search"
	"icode/adapters/snapshot"
	"icode/adapters/sqlite"
	"icode/app/rollback"
	"icode/ports"
)

type tester interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
	Context() context.Context
}

type settings struct {
	ports.Settings
	keep, megabytes int
	skipBinary      bool
}

func (s *settings) Bool(key ports.BoolKey) bool { return key == ports.ChangeNotice || s.skipBinary }
func (s *settings) Int(key ports.IntKey) (int, bool) {
	return map[ports.IntKey]int{ports.SnapshotsKeep: s.keep, ports.SnapshotMaxFileMB: s.megabytes, ports.ChangeNoticeMax: 50}[key], true
}

// bench plays a session's part, on a real folder and a real store.
type bench struct {
	t             tester
	id, dir, home string
	settings      settings
	disk          *snapshot.Disk
	service       *rollback.Service
	tracker       *rollback.Tracker
	log           ports.SessionLog
	turn, seq     int

	mu       sync.Mutex
	warnings []string
}

func newBench(t tester, root string) *bench {
	b := &bench{t: t, id: "session", settings: settings{keep: 20, megabytes: 1}}
	root, err := filepath.EvalSymlinks(root)
	b.must(err)
	b.dir, b.home = filepath.Join(root, "work"), filepath.Join(root, "home")
	b.must(os.MkdirAll(b.dir, 0o755))
	b.open(b.newDisk())
	return b
}

func (b *bench) newDisk() *snapshot.Disk {
	return &snapshot.Disk{
		Sessions: filepath.Join(b.home, "sessions"), Home: b.home, UserHome: filepath.Dir(b.home), Files: osfs.Files{},
		Ignore: search.GitIgnore(b.home, func(string) string { return "" }),
	}
}

func (b *bench) open(disk *snapshot.Disk) {
	store := sqlite.New(b.home, func(ports.Warning) {})
	b.disk, b.service = disk, &rollback.Service{
		Clock:    clock.System{},
		Sessions: store, Disk: disk, Files: disk.Files, UserHome: disk.UserHome,
		Settings: func(string) ports.Settings { return &b.settings },
		Withheld: func(string) func(string) bool { return func(string) bool { return false } },
	}
	var err error
	b.log, err = store.Create(b.t.Context(), ports.SessionRecord{ID: b.id, Dir: b.dir}, ports.Binding{})
	b.must(err)
	b.t.Cleanup(func() {
		b.restart()
		b.must(b.log.Close())
		b.must(store.Close())
	})
}

// neighbour is another session, which shares only the disk unless it is in the same process.
func (b *bench) neighbour(dir string, sameProcess bool) *bench {
	other := &bench{t: b.t, id: "neighbour", dir: dir, home: b.home, settings: b.settings}
	if sameProcess {
		other.open(b.disk)
	} else {
		other.open(b.newDisk())
	}
	return other
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}

// restart forgets all that is not on disk, as a new process would.
func (b *bench) restart() {
	if b.tracker != nil {
		b.tracker.Close()
		b.tracker = nil
	}
}

func (b *bench) track() *rollback.Tracker {
	if b.tracker == nil {
		b.tracker = b.service.Track(rollback.Scope{SessionID: b.id, Roots: []string{b.dir}, Settings: &b.settings, Warn: func(w ports.Warning) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.warnings = append(b.warnings, w.Message)
		}})
	}
	return b.tracker
}

func (b *bench) begin() {
	b.track().Settle()
	b.turn, b.seq = b.turn+1, b.seq+1
	b.tracker.Begin(b.turn)
	b.tracker.Prompted(b.t.Context(), b.turn)
	b.must(b.log.Append(b.t.Context(), ports.Item{Seq: b.seq, Turn: b.turn, User: &ports.UserMessage{Text: fmt.Sprint("prompt ", b.turn)}}))
}

func (b *bench) try(script string) ([]byte, error) {
	cmd := exec.CommandContext(b.t.Context(), "sh", "-c", script)
	cmd.Dir, cmd.Env = b.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.home, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd.CombinedOutput()
}

// sh is the user's own command.
func (b *bench) sh(script string) string {
	b.t.Helper()
	output, err := b.try(script)
	if err != nil {
		b.t.Fatalf("%s: %v: %s", script, err, output)
	}
	return string(output)
}

// shell is the agent's command, which may fail.
func (b *bench) shell(script string) {
	defer b.command(script)(nil)
	_, _ = b.try(script)
}

// command starts the record of one.
func (b *bench) command(script string) (done func(gone <-chan struct{})) {
	return b.tracker.Record(b.t.Context(), []ports.Effect{{Kind: ports.EffectExec, Target: script}})
}

// tool writes as a file tool does, which may fail too.
func (b *bench) tool(name, content string) {
	path := filepath.Join(b.dir, name)
	defer b.tracker.Record(b.t.Context(), []ports.Effect{{Kind: ports.EffectWrite, Target: path}})(nil)
	_ = osfs.Files{}.Write(b.t.Context(), path, []byte(content), 0o644)
}

func (b *bench) rollBack(command ports.Rollback) ports.RollbackReport {
	b.t.Helper()
	b.track().Settle()
	report, err := b.tracker.RollBack(b.t.Context(), b.log, command)
	b.must(err)
	record, err := b.service.Sessions.Find(b.t.Context(), b.id)
	b.must(err)
	b.turn = record.Turns
	return report
}

func to(turn int) ports.Rollback { return ports.Rollback{Keep: turn, Conversation: true, Files: true} }

func outcomes(report ports.RollbackReport) string {
	var words []string
	for _, file := range report.Files {
		words = append(words, string(file.Outcome)+" "+file.Name)
	}
	return strings.Join(words, ", ")
}

// tree maps each name to its mode and its content or target.
type tree map[string]string

func (b *bench) tree() tree {
	found := tree{}
	b.must(filepath.WalkDir(b.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == b.dir {
			return err
		}
		info, err := entry.Info()
		content, _ := os.Readlink(path)
		if entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		found[path[len(b.dir)+1:]] = info.Mode().String() + " " + content
		return err
	}))
	return found
}

func (b *bench) wantTree(want tree) {
	b.t.Helper()
	got := b.tree()
	if !maps.Equal(got, want) {
		for name := range want {
			if got[name] == want[name] {
				delete(got, name)
			} else {
				got[name] += " instead of " + want[name]
			}
		}
		b.t.Fatalf("the tree differs: %.300q", got)
	}
}
