package sqlite

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/ports"
)

var _ ports.SessionStore = (*Store)(nil)

// open returns a store that must not warn.
func open(t testing.TB, root string) *Store {
	s := New(root, func(w ports.Warning) { t.Errorf("unexpected warning: %s", w.Message) })
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, code ports.Code, text string) {
	t.Helper()
	if err == nil || ports.AsError(err).Code != code || !strings.Contains(err.Error(), text) {
		t.Fatalf("error = %v, want code %s and %q", err, code, text)
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func id(n int) string { return fmt.Sprintf("%08x-abcd-4000-8000-000000000000", n) }

func prompt(seq int, text string) ports.Item {
	return ports.Item{Seq: seq, Turn: 1, At: time.Unix(1700000000+int64(seq), 0).UTC(), User: &ports.UserMessage{Text: text}}
}

// create stores a session and returns its claim.
func create(t testing.TB, s *Store, record ports.SessionRecord, items ...ports.Item) ports.SessionLog {
	t.Helper()
	log, err := s.Create(t.Context(), record, ports.Binding{System: "system"})
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	for _, item := range items {
		check(t, log.Append(t.Context(), item))
	}
	return log
}

func listed(t *testing.T, s *Store, query ports.SessionQuery) []string {
	t.Helper()
	records, err := s.List(t.Context(), query)
	check(t, err)
	var ids []string
	for _, record := range records {
		ids = append(ids, record.ID)
	}
	return ids
}

func wantItems(t *testing.T, s *Store, id string, want ...ports.Item) {
	t.Helper()
	items, err := s.Items(t.Context(), id)
	check(t, err)
	wantEqual(t, items, want)
}

func TestSessionComesBackWithItsTotals(t *testing.T) {
	root := t.TempDir()
	usage := ports.Usage{Input: 50, Output: 40, CacheRead: 3, CacheWrite: 2, Reasoning: 1, Cost: 0.25}
	items := []ports.Item{prompt(1, "hello"), prompt(2, ""), prompt(3, "")}
	items[1].User, items[1].Reply = nil, &ports.Reply{
		Parts: []ports.Part{{Kind: ports.PartReasoning, Opaque: json.RawMessage(`{"z":"<&>","a":1}`)}},
		Usage: usage.Plus(ports.Usage{Estimated: true}),
	}
	items[2].User, items[2].Reply, items[2].Turn = nil, &ports.Reply{Usage: usage}, 2

	first := open(t, root)
	log := create(t, first, ports.SessionRecord{ID: id(1), Title: "old"}, items...)
	want := ports.SessionRecord{ID: id(1), Title: "new", Dir: "/src", Agent: "Code", Model: "m", Surface: ports.SurfaceACP, Turns: 99}
	binding := ports.Binding{System: "rebuilt", ModelChosen: true}
	check(t, log.Save(t.Context(), want, binding))
	check(t, log.Close())
	check(t, first.Close())

	s := open(t, root)
	wantItems(t, s, id(1), items...)
	got, err := s.Find(t.Context(), id(1))
	check(t, err)
	want.Created, want.Updated, want.Turns, want.Usage = items[0].At, items[2].At, 2, items[1].Reply.Usage.Plus(usage)
	for _, item := range items {
		body, err := encode(item)
		check(t, err)
		want.Bytes += int64(len(body))
	}
	wantEqual(t, got, want)
	log, saved, err := s.Claim(t.Context(), id(1))
	check(t, err)
	check(t, log.Close())
	wantEqual(t, saved, binding)
}

func TestFailedAppendChangesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	log := create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, "one"))
	before, err := s.Find(t.Context(), id(1))
	check(t, err)
	wantError(t, log.Append(t.Context(), prompt(1, "same position")), ports.CodeStorage, "")
	after, err := s.Find(t.Context(), id(1))
	check(t, err)
	wantEqual(t, after, before)
	check(t, log.Append(t.Context(), prompt(2, "two")))
}

func TestCancelledTurnCanStillAppend(t *testing.T) {
	s := open(t, t.TempDir())
	log := create(t, s, ports.SessionRecord{ID: id(1)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check(t, log.Append(ctx, prompt(1, "last")))
	wantItems(t, s, id(1), prompt(1, "last"))
}

func TestFindTakesSelectorsLiterally(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(0xab000001)})
	for _, selector := range []string{"", "-", "%", "ab%", "a_", "*", "a?", "' OR 1=1 --", "ab\x00", "\xff", "../x", "~", "b"} {
		_, err := s.Find(t.Context(), selector)
		wantError(t, err, ports.CodeSessionNotFound, "icode sessions list")
	}
	create(t, s, ports.SessionRecord{ID: id(0xab100002)})
	for _, selector := range []string{id(0xab000001), "AB000001ABCD", "a-b-0", " ab0\n"} {
		record, err := s.Find(t.Context(), selector)
		check(t, err)
		wantEqual(t, record.ID, id(0xab000001))
	}
	_, err := s.Find(t.Context(), "ab")
	wantError(t, err, ports.CodeSessionAmbiguous, id(0xab100002))
}

func TestListIgnoresTheCaseOfAFolderWhereTheDiskDoes(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1), Dir: `C:\Work`}, prompt(1, ""))
	wantEqual(t, len(listed(t, s, ports.SessionQuery{Dir: `c:\work`})) == 1, ports.IgnoresCase)
}

func TestListFiltersAndPagesNewestFirst(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1), Dir: "/a", Surface: ports.SurfaceCLI}, prompt(9, "latest"))
	create(t, s, ports.SessionRecord{ID: id(2), Dir: "/a/b", Surface: ports.SurfaceTUI}, prompt(1, ""))
	create(t, s, ports.SessionRecord{ID: id(3), Dir: "/a", Surface: ports.SurfaceACP}, prompt(2, ""))
	for _, test := range []struct {
		query ports.SessionQuery
		want  []string
	}{
		{ports.SessionQuery{}, []string{id(1), id(3), id(2)}},
		{ports.SessionQuery{Dir: "/a"}, []string{id(1), id(3)}},
		{ports.SessionQuery{Dir: "/%"}, nil},
		{ports.SessionQuery{Surfaces: []ports.Surface{ports.SurfaceTUI, ports.SurfaceACP}}, []string{id(3), id(2)}},
		{ports.SessionQuery{Offset: 1, Limit: 1}, []string{id(3)}},
		{ports.SessionQuery{Offset: 2}, []string{id(2)}},
	} {
		wantEqual(t, listed(t, s, test.query), test.want)
	}
}

func TestListingReadsNeitherItemsNorBindings(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, "hello"))
	check(t, s.db.script("DROP TABLE items; DROP TABLE bindings"))
	wantEqual(t, listed(t, s, ports.SessionQuery{}), []string{id(1)})
}

func TestOddTextDoesNotBreakASession(t *testing.T) {
	s := open(t, t.TempDir())
	const odd = "a\x00b\xff'c"
	create(t, s, ports.SessionRecord{ID: id(1), Title: odd, Dir: "/caf\xe9"}, prompt(1, odd))
	wantItems(t, s, id(1), prompt(1, "a\x00b\ufffd'c"))
	record, err := s.Find(t.Context(), id(1))
	check(t, err)
	wantEqual(t, []string{record.Title, record.Dir}, []string{odd, "/caf\xe9"})
}

func TestUndecodableItemKeepsItsPlace(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, "one"), prompt(2, "two"))
	check(t, s.db.script(`UPDATE items SET body = '{"user":{"text":"x"},"reply":7}' WHERE seq = 1`))
	wantItems(t, s, id(1), ports.Item{Seq: 1, Turn: 1, At: prompt(1, "").At}, prompt(2, "two"))
}

func TestReadingAnEmptyHomeCreatesNothing(t *testing.T) {
	root := t.TempDir()
	s := open(t, root)
	wantEqual(t, listed(t, s, ports.SessionQuery{}), nil)
	_, findErr := s.Find(t.Context(), "ab")
	_, itemsErr := s.Items(t.Context(), id(1))
	_, _, claimErr := s.Claim(t.Context(), id(1))
	for _, err := range []error{findErr, itemsErr, claimErr, s.Delete(t.Context(), id(1))} {
		wantError(t, err, ports.CodeSessionNotFound, "")
	}
	entries, err := os.ReadDir(root)
	check(t, err)
	wantEqual(t, len(entries), 0)
}

func TestFilesArePrivateUnderAnyPath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix names and modes")
	}
	s := open(t, filepath.Join(t.TempDir(), "a b?mode=ro#c%41+é"))
	file, path, err := create(t, s, ports.SessionRecord{ID: id(1)}).Spill("../../" + strings.Repeat("x*", 300))
	check(t, err)
	check(t, file.Close())
	wantEqual(t, filepath.Dir(path), filepath.Join(s.dir, id(1)))
	var names []string
	check(t, filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		names = append(names, filepath.Base(path))
		return err
	}))
	wantEqual(t, slices.Contains(names, databaseName+"-wal"), true)
}

func TestDeleteRemovesOnlyItsOwnSession(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(2)}, prompt(1, "kept"))
	log := create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, strings.Repeat("secret ", 5000)))
	file, spill, err := log.Spill("shell")
	check(t, err)
	_, err = io.WriteString(file, "output")
	check(t, err)
	check(t, file.Close())
	check(t, log.Close())
	foreign := filepath.Join(s.dir, id(3), "session.json")
	check(t, os.Mkdir(filepath.Dir(foreign), 0o700))
	check(t, os.WriteFile(foreign, []byte("{}"), 0o600))

	check(t, s.Delete(t.Context(), id(1)))
	for _, missing := range []string{id(1), id(3), "..", ""} {
		wantError(t, s.Delete(t.Context(), missing), ports.CodeSessionNotFound, "")
	}
	wantEqual(t, listed(t, s, ports.SessionQuery{}), []string{id(2)})
	wantItems(t, s, id(2), prompt(1, "kept"))
	_, err = os.Stat(filepath.Dir(spill))
	wantEqual(t, os.IsNotExist(err), true)
	_, err = os.Stat(foreign)
	check(t, err)
	check(t, s.Close())
	wantEqual(t, strings.Contains(contentOf(t, s.path())+contentOf(t, s.path()+"-wal"), "secret"), false)
}

func TestLeavingCheckpointsOnlyALargeWAL(t *testing.T) {
	s := storedOnce(t, t.TempDir())
	wantItems(t, s, id(1), prompt(1, "hello"))
	check(t, s.Leave())
	wantEqual(t, strings.Contains(contentOf(t, s.path()+"-wal"), "hello"), true)
	create(t, s, ports.SessionRecord{ID: id(2)}, prompt(1, strings.Repeat("x", maxKeptWAL)))
	check(t, s.Leave())
	_, err := os.Stat(s.path() + "-wal")
	wantEqual(t, os.IsNotExist(err), true)
	wantItems(t, s, id(1), prompt(1, "hello"))
}

func TestIDMustBeAPlainName(t *testing.T) {
	s := open(t, t.TempDir())
	for _, bad := range []string{"", "-", "..", "a/b", databaseName} {
		_, err := s.Create(t.Context(), ports.SessionRecord{ID: bad}, ports.Binding{})
		wantError(t, err, ports.CodeInvalidInput, "session id")
	}
}
