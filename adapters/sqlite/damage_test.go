package sqlite

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
)

const garbage = "This file is long enough to hold a header, but it is no SQLite database at all, as SQLite will soon find."

func plant(t *testing.T, root, content string) {
	check(t, os.MkdirAll(filepath.Join(root, "sessions"), 0o700))
	check(t, os.WriteFile(filepath.Join(root, "sessions", databaseName), []byte(content), 0o600))
}

func contentOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

// setAside returns the content of each database that was moved aside.
func setAside(t *testing.T, root string) []string {
	paths, err := filepath.Glob(filepath.Join(root, "sessions", "corrupt-*", databaseName))
	check(t, err)
	var contents []string
	for _, path := range paths {
		contents = append(contents, contentOf(t, path))
	}
	return contents
}

// storedOnce returns a closed store that holds one session.
func storedOnce(t *testing.T, root string) *Store {
	s := open(t, root)
	check(t, create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, "hello")).Close())
	check(t, s.Close())
	return s
}

func TestCorruptDatabaseIsMovedAside(t *testing.T) {
	const page = 4096
	source := open(t, t.TempDir())
	create(t, source, ports.SessionRecord{ID: id(1)}, prompt(1, "hello"))
	check(t, source.db.script("PRAGMA wal_checkpoint(TRUNCATE)"))
	healthy := contentOf(t, source.path())
	for name, content := range map[string]string{
		"not a database": garbage,
		"cut short":      healthy[:page+100],
		"bad pages":      healthy[:page] + strings.Repeat("\xff", len(healthy)-page),
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			plant(t, root, content)
			var warnings []ports.Warning
			s := open(t, root)
			s.warn = func(w ports.Warning) { warnings = append(warnings, w) }
			create(t, s, ports.SessionRecord{ID: id(2)}, prompt(1, "anew"))
			wantEqual(t, listed(t, s, ports.SessionQuery{}), []string{id(2)})
			if len(warnings) != 1 || !strings.Contains(warnings[0].Message, filepath.Join(s.dir, "corrupt-")) {
				t.Errorf("warnings = %v, want one that names the new place", warnings)
			}
			if kept := setAside(t, root); len(kept) != 1 || kept[0] != content {
				t.Errorf("%d files were set aside, want the original alone", len(kept))
			}
		})
	}
}

func TestOpenSessionLearnsThatItsDatabaseWasReplaced(t *testing.T) {
	root := t.TempDir()
	log := create(t, open(t, root), ports.SessionRecord{ID: id(1)}, prompt(1, "hello"))
	other := open(t, root)
	if _, err := other.moveAside(); err != nil {
		t.Skipf("this system cannot move an open file: %v", err)
	}
	create(t, other, ports.SessionRecord{ID: id(2)}, prompt(1, "other"))
	wantError(t, log.Append(t.Context(), prompt(2, "stray")), ports.CodeStorage, "Start a new session")
	check(t, other.Close())
	wantItems(t, other, id(2), prompt(1, "other"))
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1)})
	check(t, s.db.script("PRAGMA user_version = 999"))
	check(t, s.Close())
	files := func() string { return contentOf(t, s.path()) + contentOf(t, s.path()+"-wal") }
	before := files()
	_, err := s.List(t.Context(), ports.SessionQuery{})
	wantError(t, err, ports.CodeStorage, "Upgrade icode")
	_, err = s.Create(t.Context(), ports.SessionRecord{ID: id(2)}, ports.Binding{})
	wantError(t, err, ports.CodeStorage, "Upgrade icode")
	wantEqual(t, files() == before, true)
	_, err = os.Stat(filepath.Join(s.dir, id(2)))
	wantEqual(t, os.IsNotExist(err), true)
}

func TestRefusedWriteIsExplainedAndDamagesNothing(t *testing.T) {
	for advice, pragma := range map[string]string{"disk is full": "max_page_count = 1", "read-only": "query_only = ON"} {
		t.Run(advice, func(t *testing.T) {
			s := open(t, t.TempDir())
			log := create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, "kept"))
			large := prompt(2, strings.Repeat("x", 50_000))
			check(t, s.db.script("PRAGMA "+pragma))
			wantError(t, log.Append(t.Context(), large), ports.CodeStorage, advice)
			check(t, s.db.script("PRAGMA max_page_count = 100000; PRAGMA query_only = OFF"))
			check(t, log.Append(t.Context(), large))
			wantItems(t, s, id(1), prompt(1, "kept"), large)
		})
	}
}

func TestLockedDatabaseIsNotTakenForCorrupt(t *testing.T) {
	root := t.TempDir()
	s, other := open(t, root), open(t, root)
	log := create(t, s, ports.SessionRecord{ID: id(1)})
	create(t, other, ports.SessionRecord{ID: id(2)})
	check(t, s.db.script("PRAGMA busy_timeout = 0"))
	check(t, other.db.transact(func() error {
		wantError(t, log.Append(t.Context(), prompt(1, "")), ports.CodeStorage, "locked")
		return nil
	}))
	check(t, log.Append(t.Context(), prompt(1, "")))
}

func TestUnreadableDatabaseIsNotTakenForCorrupt(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("file modes do not bind this user")
	}
	s := storedOnce(t, t.TempDir())
	check(t, os.Chmod(s.path(), 0))
	_, err := s.List(t.Context(), ports.SessionQuery{})
	wantError(t, err, ports.CodeStorage, "cannot be opened")
	check(t, os.Chmod(s.path(), 0o600))
	wantItems(t, s, id(1), prompt(1, "hello"))
}

func TestWaitToOpenCanBeCancelled(t *testing.T) {
	s := storedOnce(t, t.TempDir())
	lock, err := tryLock(filepath.Join(s.dir, "sessions.lock"))
	check(t, err)
	defer lock.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = s.List(ctx, ports.SessionQuery{})
	wantError(t, err, ports.CodeInterrupted, "")
}

func TestNetworkFileSystemGetsNoWAL(t *testing.T) {
	s := storedOnce(t, t.TempDir())
	s.network = func(string) bool { return true }
	create(t, s, ports.SessionRecord{ID: id(2)}, prompt(1, "remote"))
	wantItems(t, s, id(1), prompt(1, "hello"))
	for _, suffix := range []string{"-wal", "-shm"} {
		_, err := os.Stat(s.path() + suffix)
		wantEqual(t, os.IsNotExist(err), true)
	}
}

// Whichever page is bad, every session is still listed, and at most those that shared the page lose items.
func TestOneBadPageCostsOnlyWhatItHeld(t *testing.T) {
	const page, sessions = 4096, 4
	source := open(t, t.TempDir())
	for i := range sessions {
		create(t, source, ports.SessionRecord{ID: id(i)}, prompt(1, strings.Repeat("x", 7000)))
	}
	check(t, source.db.script("PRAGMA wal_checkpoint(TRUNCATE)"))
	var itemsRoot int
	check(t, source.db.scan("SELECT rootpage FROM sqlite_schema WHERE name = 'items'", nil, &itemsRoot))
	healthy := contentOf(t, source.path())
	for at := page; at < len(healthy); at += page {
		if at/page+1 == itemsRoot || strings.Contains(healthy[at:at+page], "CREATE ") {
			continue
		}
		root := t.TempDir()
		plant(t, root, healthy[:at]+strings.Repeat("\xff", page)+healthy[at+page:])
		s, whole := open(t, root), 0
		s.warn = func(ports.Warning) {}
		for i := range sessions {
			items, err := s.Items(t.Context(), id(i))
			check(t, err)
			whole += len(items)
		}
		if all := listed(t, s, ports.SessionQuery{}); len(all) != sessions || whole < sessions-1 {
			t.Errorf("with page %d bad, %d sessions are listed and %d are whole", at/page+1, len(all), whole)
		}
	}
}

func TestReadOnlyStoreCanBeReadAndIsLeftAlone(t *testing.T) {
	s := storedOnce(t, t.TempDir())
	s.writable = func(string) error { return os.ErrPermission }
	files := func() string { return contentOf(t, s.path()) + contentOf(t, s.path()+"-wal") }
	before := files()

	wantEqual(t, listed(t, s, ports.SessionQuery{}), []string{id(1)})
	wantItems(t, s, id(1), prompt(1, "hello"))
	_, err := s.Create(t.Context(), ports.SessionRecord{ID: id(2)}, ports.Binding{})

	wantError(t, err, ports.CodeStorage, "read-only")
	check(t, s.Close())
	wantEqual(t, files() == before, true)
}
