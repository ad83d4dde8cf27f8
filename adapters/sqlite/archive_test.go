package sqlite

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"icode/domain/foreign"
	"icode/ports"
)

func said(seq, turn int, text string) ports.Item {
	return ports.Item{Seq: seq, Turn: turn, Reply: &ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: text}}}}
}

func found(t *testing.T, s *Store, text string) []string {
	t.Helper()
	hits, err := s.Search(t.Context(), ports.SessionSearch{Text: text})
	check(t, err)
	var ids []string
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func TestSearchFindsWordsInAnyScript(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1), Title: "Nightly report"},
		said(1, 1, "Fix the Café's parse_config in app/main.go"),
		said(2, 2, "请修复登录页面的bug。ログイン画面 Привет"),
		ports.Item{Seq: 3, Turn: 2, Result: &ports.ToolResult{CallInfo: ports.CallInfo{Title: ports.Title{Subject: "make lint"}}, Output: ports.Output{Text: "noise"}}},
		ports.Item{Seq: 4, Turn: 2, Result: &ports.ToolResult{Output: ports.Output{View: ports.View{Agent: &ports.AgentView{Answer: "delegated finding"}}}}})
	create(t, s, ports.SessionRecord{ID: id(2), Parent: id(1)}, said(1, 1, "delegated"))
	for text, want := range map[string]bool{
		"cafe FIX": true, "parse_config": true, "app/main.go": true, "conf": true, "nightly": true, "make lint": true, "delegated": true,
		"登录": true, "页": true, "修复 页面": true, "页面的bug": true, "bug": true, "グイ": true, "привет": true,
		"录登": false, "noise": false, "fix 登录": false, "fix OR zebra": false, `"fix`: true, "fix*": true, "text:fix": false, "NEAR(fix": false,
	} {
		if got := found(t, s, text); want != (len(got) == 1 && got[0] == id(1)) || !want && len(got) > 0 {
			t.Errorf("%q found %v", text, got)
		}
	}
	hits, err := s.Search(t.Context(), ports.SessionSearch{Text: "登录", Excerpts: true})
	check(t, err)
	wantEqual(t, fmt.Sprint(hits[0].Turn, " ", hits[0].Excerpt), "2 请修复登录页面的bug。ログイン画面 Привет")
	wantEqual(t, excerpt(strings.Repeat("İ", 90)+" Needle", []string{"absent", "NEEDLE"}), "…"+strings.Repeat("İ", 29)+" Needle")

	for text, complaint := range map[string]string{" ?* ": "nothing to search for", strings.Repeat("a ", 501): "over 1000 bytes"} {
		_, err = s.Search(t.Context(), ports.SessionSearch{Text: text})
		wantError(t, err, ports.CodeInvalidInput, complaint)
	}
}

func TestAnyMessageIsFoundByItsOwnText(t *testing.T) {
	s, seq := open(t, t.TempDir()), 0
	log := create(t, s, ports.SessionRecord{ID: id(1)})
	rapid.Check(t, func(r *rapid.T) {
		text := "a" + rapid.StringOfN(rapid.RuneFrom([]rune("ab1 \"'*^:()-+\x00\x1f\n登录é，")), 0, 20, -1).Draw(r, "text")
		seq++
		check(t, log.Append(t.Context(), said(seq, seq, text)))
		hits, err := s.Search(t.Context(), ports.SessionSearch{Text: text, Excerpts: true})
		if err != nil || len(hits) != 1 || hits[0].Turn != seq {
			r.Fatalf("got %+v, %v", hits, err)
		}
	})
}

func TestSearchFollowsAppendsRollbacksAndDeletes(t *testing.T) {
	s := open(t, t.TempDir())
	log := create(t, s, ports.SessionRecord{ID: id(1)}, said(1, 1, "aardvark"))
	wantEqual(t, len(found(t, s, "zeppelin")), 0)
	check(t, log.Append(t.Context(), said(2, 2, "zeppelin")))
	wantEqual(t, len(found(t, s, "zeppelin")), 1)
	check(t, log.Rewind(t.Context(), ports.Rewind{Keep: 1, Mark: 7}))
	wantEqual(t, len(found(t, s, "zeppelin")), 0)
	wantEqual(t, len(found(t, s, "aardvark")), 1)
	check(t, log.Rewind(t.Context(), ports.Rewind{Keep: 1, Mark: 7, Undo: true}))
	wantEqual(t, len(found(t, s, "zeppelin")), 1)

	check(t, log.Close())
	check(t, s.Delete(t.Context(), id(1)))
	create(t, s, ports.SessionRecord{ID: id(2)}) // it takes the freed key
	wantEqual(t, len(found(t, s, "zeppelin")), 0)
	wantErased(t, s, "zeppelin")
}

func TestALongSessionLeavesNoTraceInTheIndex(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1)}, said(1, 1, "aardvark"))
	log := create(t, s, ports.SessionRecord{ID: id(2)})
	for seq := 1; seq <= 400; seq++ {
		check(t, log.Append(t.Context(), said(seq, seq, "zeppelin")))
	}
	wantEqual(t, found(t, s, "zeppelin"), []string{id(2)})
	check(t, s.Prune(t.Context(), ports.Pruning{}, func(o ports.SessionOutcome) { wantEqual(t, o.Fate, ports.FateBusy) }))
	wantEqual(t, found(t, s, "zeppelin"), []string{id(2)})

	check(t, log.Close())
	check(t, s.Delete(t.Context(), id(2)))
	wantEqual(t, found(t, s, "aardvark"), []string{id(1)})
	wantErased(t, s, "zeppelin")
}

func wantErased(t *testing.T, s *Store, text string) {
	t.Helper()
	check(t, s.Close())
	for _, suffix := range []string{"", "-wal"} {
		if content, _ := os.ReadFile(s.path() + suffix); bytes.Contains(content, []byte(text)) {
			t.Errorf("the deleted text lingers in %s", databaseName+suffix)
		}
	}
}

// family stores a session with a spill, a dropped turn and a sub-agent, and returns its claim.
func family(t *testing.T, s *Store) ports.SessionLog {
	log := create(t, s, ports.SessionRecord{ID: id(1), Title: "Plan"})
	file, path, err := log.Spill("notes/a.txt")
	check(t, err)
	_, err = file.Write([]byte("spilt"))
	check(t, err)
	check(t, file.Close())
	check(t, os.WriteFile(filepath.Join(s.Folder(id(1)), ports.RawHTTPLog), nil, privateFile))
	check(t, log.Append(t.Context(), ports.Item{Seq: 1, Turn: 1, Result: &ports.ToolResult{Output: ports.Output{Text: path, View: ports.View{Agent: &ports.AgentView{ID: id(2), Answer: "kept"}}}}}))
	check(t, log.Append(t.Context(), said(2, 2, "dropped")))
	check(t, log.Rewind(t.Context(), ports.Rewind{Keep: 1, Mark: 7}))
	check(t, log.Spend(t.Context(), ports.Usage{Input: 5}))
	check(t, create(t, s, ports.SessionRecord{ID: id(2), Parent: id(1), Name: "helper"}, said(1, 1, "below")).Close())
	wantEqual(t, len(found(t, s, "kept")), 1)
	return log
}

// wantFamily checks a copy of family, whose original is gone.
func wantFamily(t *testing.T, s *Store, copied string) {
	t.Helper()
	record, err := s.Find(t.Context(), copied)
	check(t, err)
	wantEqual(t, [2]int{record.Turns, record.Usage.Input}, [2]int{1, 5})
	items, err := s.Items(t.Context(), copied)
	check(t, err)
	wantEqual(t, len(items), 1)
	spilt, err := os.ReadFile(items[0].Result.Text)
	check(t, err)
	wantEqual(t, string(spilt), "spilt")
	child := items[0].SubAgent().ID
	wantEqual(t, listed(t, s, ports.SessionQuery{Parent: copied}), []string{child})
	wantItems(t, s, child, said(1, 1, "below"))
	wantEqual(t, found(t, s, "kept"), []string{copied})

	log, _, err := s.Claim(t.Context(), copied)
	check(t, err)
	defer log.Close()
	check(t, log.Rewind(t.Context(), ports.Rewind{Keep: 1, Mark: 7, Undo: true}))
	wantEqual(t, found(t, s, "dropped"), []string{copied})
}

func TestForkOfAnOpenSessionOutlivesIt(t *testing.T) {
	s := open(t, t.TempDir())
	log := family(t, s)
	fork, err := s.Fork(t.Context(), id(1))
	check(t, err)
	wantEqual(t, fork.Title, "Plan (fork)")
	if _, err := os.Stat(filepath.Join(s.Folder(fork.ID), ports.RawHTTPLog)); err == nil {
		t.Error("the fork has the original's HTTP log")
	}
	_, err = s.Fork(t.Context(), id(2))
	wantError(t, err, ports.CodeInvalidInput, "sub-agent")
	check(t, log.Close())
	check(t, s.Delete(t.Context(), id(1)))
	wantFamily(t, s, fork.ID)
}

func TestForkOnAFullDiskLeavesNothingBehind(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, ports.SessionRecord{ID: id(1)}, said(1, 1, strings.Repeat("word ", 20_000)))
	before, err := os.ReadDir(s.dir)
	check(t, err)
	check(t, s.db.script("PRAGMA max_page_count = 1"))
	_, err = s.Fork(t.Context(), id(1))
	wantError(t, err, ports.CodeStorage, "the disk is full")
	_, err = s.Search(t.Context(), ports.SessionSearch{Text: "word"})
	wantError(t, err, ports.CodeStorage, "the disk is full")
	after, err := os.ReadDir(s.dir)
	check(t, err)
	wantEqual(t, len(after), len(before))
	check(t, s.db.script("PRAGMA max_page_count = 100000"))
	wantEqual(t, found(t, s, "word"), []string{id(1)})
}

func fates(t *testing.T, run func(report func(ports.SessionOutcome)) error) map[string]ports.Fate {
	t.Helper()
	got := map[string]ports.Fate{}
	check(t, run(func(o ports.SessionOutcome) { got[o.ID] = o.Fate }))
	return got
}

func TestMigrationReportsEachSessionAndCanBeRepeated(t *testing.T) {
	from, to := t.TempDir(), filepath.Join(t.TempDir(), "new & odd")
	s := open(t, from)
	check(t, family(t, s).Close())
	busy := create(t, s, ports.SessionRecord{ID: id(3)})
	create(t, s, ports.SessionRecord{ID: id(4)})
	check(t, create(t, s, ports.SessionRecord{ID: id(5)}).Close())
	blocker := filepath.Join(to, "sessions", id(5))
	check(t, os.MkdirAll(filepath.Dir(blocker), privateDir))
	check(t, os.WriteFile(blocker, nil, privateFile))
	run := func(report func(ports.SessionOutcome)) error {
		return s.Migrate(t.Context(), ports.Migration{To: to, Active: id(4)}, report)
	}

	wantEqual(t, fates(t, run), map[string]ports.Fate{id(1): ports.FateCopied, id(3): ports.FateBusy, id(4): ports.FateActive, id(5): ports.FateFailed})
	check(t, busy.Close())
	check(t, os.Remove(blocker))
	wantEqual(t, fates(t, run), map[string]ports.Fate{id(1): ports.FatePresent, id(3): ports.FateCopied, id(4): ports.FateActive, id(5): ports.FateCopied})
	check(t, s.Delete(t.Context(), id(1)))
	wantFamily(t, open(t, to), id(1))

	for migration, complaint := range map[ports.Migration]string{
		{To: from}: "already", {To: "relative"}: "absolute", {To: s.Folder(id(3))}: "inside", {From: t.TempDir()}: "no sessions",
	} {
		wantError(t, s.Migrate(t.Context(), migration, nil), ports.CodeInvalidInput, complaint)
	}
}

func TestWhatASessionKeepsMovesWithItButIsNotForked(t *testing.T) {
	to, ctx := t.TempDir(), t.Context()
	s := open(t, t.TempDir())
	log := create(t, s, ports.SessionRecord{ID: id(1)})
	check(t, log.Keep(ctx, "goal", []byte(`"ship"`)))
	check(t, log.Keep(ctx, "gone", []byte(`1`)))
	check(t, log.Keep(ctx, "gone", nil))
	check(t, log.Close())
	fork, err := s.Fork(ctx, id(1))
	check(t, err)
	for range 2 {
		check(t, s.Migrate(ctx, ports.Migration{To: to}, func(ports.SessionOutcome) {}))
	}

	moved := open(t, to)
	for session, want := range map[string]ports.Kept{id(1): {"goal": []byte(`"ship"`)}, fork.ID: {}} {
		log, _, err := moved.Claim(ctx, session)
		check(t, err)
		kept, err := log.Kept(ctx)
		check(t, errors.Join(err, log.Close()))
		wantEqual(t, kept, want)
	}
}

func TestMigrationRemembersWhichImportsWereDeleted(t *testing.T) {
	s, root := open(t, t.TempDir()), t.TempDir()
	deleted, copied, leftBehind := id(1), id(2), id(3)
	for _, id := range []string{deleted, copied, leftBehind} {
		item := said(1, 1, "hello")
		item.At = time.Now()
		check(t, s.Import(t.Context(), id, foreign.Session{Items: []ports.Item{item}}, foreign.Copy{}))
	}
	check(t, s.Delete(t.Context(), deleted))
	check(t, s.Migrate(t.Context(), ports.Migration{To: root, Active: leftBehind}, func(ports.SessionOutcome) {}))

	moved := open(t, root)
	check(t, moved.Delete(t.Context(), copied))
	for id, want := range map[string]bool{deleted: true, copied: true, leftBehind: false} {
		found, err := moved.ImportedCopy(t.Context(), id)
		check(t, err)
		wantEqual(t, found, foreign.Copy{Deleted: want})
	}
}

func TestPruneSparesTheRecentTheKeptAndTheOpen(t *testing.T) {
	s, now := open(t, t.TempDir()), time.Now()
	for n := 1; n <= 5; n++ {
		item := said(1, 1, "hello")
		item.At = now.AddDate(0, 0, -10*n)
		if log := create(t, s, ports.SessionRecord{ID: id(n)}, item); n != 5 {
			check(t, log.Close())
		}
	}
	check(t, create(t, s, ports.SessionRecord{ID: id(6), Parent: id(4)}).Close())
	prune := func(p ports.Pruning) map[string]ports.Fate {
		return fates(t, func(report func(ports.SessionOutcome)) error { return s.Prune(t.Context(), p, report) })
	}
	wantEqual(t, prune(ports.Pruning{Before: now.AddDate(0, 0, -45), DryRun: true}), map[string]ports.Fate{id(5): ports.FateSelected})
	wantEqual(t, prune(ports.Pruning{Dir: "/elsewhere"}), map[string]ports.Fate{})
	wantEqual(t, prune(ports.Pruning{Before: now.AddDate(0, 0, -15), Keep: 3}), map[string]ports.Fate{id(4): ports.FateDeleted, id(5): ports.FateBusy})
	wantEqual(t, found(t, s, "hello"), []string{id(1), id(2), id(3), id(5)})
	wantEqual(t, len(listed(t, s, ports.SessionQuery{Parent: id(4)})), 0)
}

// BenchmarkSearch10000Sessions has ten messages of 40 words in each session. Of
// the words, w0 is in nearly every message and w4000 in few.
func BenchmarkSearch10000Sessions(b *testing.B) {
	s := open(b, b.TempDir())
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 9999)
	check(b, s.use(b.Context(), func(db *database) error {
		return db.transact(func() error {
			for n := range 10_000 {
				m := member{tables: map[string][]row{}, session: row{
					"id": id(n), "lookup": lookup(id(n)), "title": "Fix the failing test", "dir": "/src/app",
					"agent": "Code", "model": "m", "surface": "tui", "created_at": n, "updated_at": n,
				}}
				for seq := 1; seq <= 10; seq++ {
					var text strings.Builder
					for range 40 {
						fmt.Fprintf(&text, "w%dx ", words.Uint64())
					}
					if seq == 1 {
						text.WriteString("请修复登录页面")
					}
					body, _ := encode(said(seq, seq, text.String()))
					m.tables["items"] = append(m.tables["items"], row{"seq": seq, "turn": seq, "at": n, "body": body})
				}
				check(b, insertFamily(db, []member{m}))
			}
			return nil
		})
	}))
	started := time.Now()
	check(b, s.catchUp(b.Context()))
	b.Log("the first search indexed everything in", time.Since(started))
	for name, text := range map[string]string{"rare": "w4000x", "two words": "w20x w30x", "everywhere": "w0x", "Chinese": "登录", "no match": "zebra"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := s.Search(b.Context(), ports.SessionSearch{Text: text, Limit: 20, Excerpts: true})
				check(b, err)
			}
		})
	}
}
