package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"icode/domain/foreign"
	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	claudeID     = "5d0c7e1a-93b4-4f6e-8a21-7c3e9b0d4f58"
	icodeSession = "sessions/9e2b6c401d7f/session.json"
)

// foreignSample is a session file whose working directory is the world's.
func foreignSample(t *testing.T, w *harness.World, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "import", name))
	harness.Must(t, err)
	return strings.ReplaceAll(string(content), "/work/shop", filepath.ToSlash(w.Dir))
}

func writeTranscript(w *harness.World, name, content string) string {
	return w.Write(filepath.Join(w.Home, ".claude", "projects", "-shop", name+".jsonl"), content)
}

// laterPrompt is a line that continues the sample transcript.
func laterPrompt(minute int, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":"later%d","parentUuid":"later%d","sessionId":%q,`+
		`"timestamp":"2026-03-02T10:%02[1]d:00Z","message":{"content":%[4]q}}`+"\n", minute, minute-1, claudeID, text)
}

func importOutcomes(t *testing.T, run harness.Result) (outcomes []foreign.Outcome) {
	t.Helper()
	for line := range strings.Lines(run.Stdout) {
		var outcome foreign.Outcome
		harness.Must(t, json.Unmarshal([]byte(line), &outcome))
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// importOne imports the only source that there is.
func importOne(t *testing.T, w *harness.World, want ports.Fate, flags ...string) foreign.Outcome {
	t.Helper()
	outcomes := importOutcomes(t, w.Run(append([]string{"sessions", "import", "--json"}, flags...)...).OK())
	if len(outcomes) != 1 || outcomes[0].Fate != want {
		t.Fatalf("got %+v, want one that is %s", outcomes, want)
	}
	return outcomes[0]
}

func TestImportedSessionsAreSearchedAndContinuedOnAnyModel(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		transcript, stored := foreignSample(t, w, "claude.jsonl"), foreignSample(t, w, "session.json")
		claudePath, icodePath := writeTranscript(w, claudeID, transcript), w.WriteConfig(icodeSession, stored)
		model := w.Serve(e2e.Bash("true"), fake.Say("one"), fake.Say("two"))
		w.Profile("eyes", model.URL, format, "vision: true")

		harness.Contains(t, w.Run("sessions", "import").OK().Stdout, "images that cannot be read (1)", "2 imported.")
		harness.Equal(t, "again", w.Run("sessions", "import").OK().Stdout, "2 already present.\n")

		var hits []ports.SessionHit
		w.Run("sessions", "search", "cafe", "menu", "--json").OK().Decode(&hits)
		harness.List(t, "titles", []string{hits[0].Title, hits[1].Title}, "Basket total", "Late invoice")
		harness.Equal(t, "created", hits[1].Created.UTC().Format(time.DateTime), "2026-03-01 10:00:00")
		harness.Equal(t, "updated", hits[1].Updated.UTC().Format(time.DateTime), "2026-03-01 10:06:00")
		harness.Equal(t, "turns", hits[0].Turns, 2)
		harness.Contains(t, w.Run("sessions", "search", "make check").OK().Stdout, "Basket total")

		for i, want := range [][]string{{"1 check failed", "Edited basket.py"}, {"jobs.ini:4", "It runs weekly."}} {
			w.Run(e2e.Task("Go on", "-s", hits[i].ID, "-m", "eyes")...).OK()
			request := e2e.LastRequest(model)
			harness.Contains(t, string(request.Body), append(want, "menu was found", "tools may differ")...)
			harness.Lacks(t, string(request.Body), "menu.txt", "Perl", "Rounding", "Look at cron")
			harness.Equal(t, "images", request.Images(), 1)
			w.Run("sessions", "delete", hits[i].ID).OK()
		}
		harness.Equal(t, "Claude Code's file", w.Read(claudePath), transcript)
		harness.Equal(t, "iCode's file", w.Read(icodePath), stored)
	})
}

func TestImportFollowsItsSourceAndKeepsWhatWasDoneHere(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("said here"))
	first := foreignSample(t, w, "claude.jsonl")
	writeTranscript(w, claudeID, first)
	id := importOne(t, w, foreign.FateImported).ID
	harness.Contains(t, w.Run("sessions", "search", "walnuts").OK().Stdout, "No session matches")

	second := first + laterPrompt(1, "walnuts")
	writeTranscript(w, claudeID, second)
	importOne(t, w, foreign.FateUpdated)
	harness.Contains(t, w.Run("sessions", "search", "walnuts").OK().Stdout, "turn 3: walnuts")
	importOne(t, w, ports.FatePresent, w.Write("older.jsonl", first))

	w.Run(e2e.Task("Go on", "-s", id)...).OK()
	importOne(t, w, ports.FatePresent)
	writeTranscript(w, claudeID, second+laterPrompt(2, "almonds"))
	harness.Contains(t, importOne(t, w, foreign.FateSkipped).Note, "both here and in its source")
	harness.Contains(t, w.Run("sessions", "show", id).OK().Stdout, "said here")

	w.Run("sessions", "delete", id).OK()
	harness.Contains(t, importOne(t, w, foreign.FateSkipped).Note, "--deleted")
	importOne(t, w, foreign.FateImported, "--deleted")
	harness.Contains(t, w.Run("sessions", "show", id).OK().Stdout, "almonds")
}

func TestImportedTurnsRollBackWithoutTheirFiles(t *testing.T) {
	w := harness.New(t)
	transcript := foreignSample(t, w, "claude.jsonl") + laterPrompt(1, "only talk")
	writeTranscript(w, claudeID, transcript)
	id := importOne(t, w, foreign.FateImported).ID

	harness.Contains(t, w.Run("sessions", "rollback", id, "1").Exits(1).Stderr, "imported up to turn 3")
	w.Run("sessions", "rollback", id, "1", "--only", "conversation").OK()
	harness.Contains(t, w.Run("sessions", "rollback", id, "1").Exits(1).Stderr, "imported up to turn 2")

	importOne(t, w, ports.FatePresent)
	writeTranscript(w, claudeID, transcript+laterPrompt(2, "more"))
	importOne(t, w, foreign.FateSkipped)

	w.Model(fake.Chat, e2e.Bash("echo new > made.txt"), fake.Say("Made."))
	w.Run(e2e.Task("Make it", "-s", id)...).OK()
	harness.Equal(t, "the file", w.Read("made.txt"), "new\n")
	w.Run("sessions", "rollback", id, "1").OK()
	harness.Equal(t, "the file after a turn made here is rolled back", w.Exists("made.txt"), false)
}

func TestImportMasksSecrets(t *testing.T) {
	w := harness.New(t)
	const secret = "zq8Lw3Rt7Yp2Kd9Vx4Nb"
	w.Setenv("SHOP_API_KEY", secret)
	writeTranscript(w, claudeID, strings.NewReplacer(
		"Basket total", secret, "café", secret, "was found", secret, "Rounding", secret, "1 check", secret,
		"rounded", secret, "make check", `make \u007a`+secret[1:],
	).Replace(foreignSample(t, w, "claude.jsonl")))

	outcome := importOne(t, w, foreign.FateImported)

	shown := outcome.Title + w.Run("sessions", "show", outcome.ID, "--json").OK().Stdout
	harness.Lacks(t, shown, secret[1:])
	harness.Contains(t, shown, "SHOP_API_KEY")
}

func TestImportNamesWhatItSkips(t *testing.T) {
	w := harness.New(t)
	harness.Contains(t, w.Run("sessions", "import").OK().Stderr, filepath.Join(".claude", "projects"))
	w.Run("sessions", "import", "missing", "--json").Fails(ports.CodeInvalidInput)
	w.Run("sessions", "import", ".", "--json").Fails(ports.CodeInvalidInput)
	w.WriteConfig("sessions/0123456789ab.json", `{"meta": {"kind": "workflow"}, "state": []}`)
	writeTranscript(w, "agent-1", `{"type":"user","uuid":"s","isSidechain":true,"message":{"content":"Look"}}`)
	writeTranscript(w, "empty", "")
	writeTranscript(w, "prose", "\x1b[31mnot JSON")
	harness.Must(t, os.Truncate(writeTranscript(w, "huge", ""), 256<<20+1))
	writeTranscript(w, claudeID+"/subagents/agent-2", "not looked at")
	writeTranscript(w, "torn", foreignSample(t, w, "claude.jsonl")+`{"type":"user","mess`)

	harness.Contains(t, w.Run("sessions", "import").Exits(1).Stdout,
		"0123456789ab.json\n  Not imported: it is of the kind \"workflow\"",
		"agent-1.jsonl\n  Not imported: it is a sub-agent's",
		"empty.jsonl\n  Not imported: it holds no conversation",
		"huge.jsonl\n  Not imported: it is larger than the limit of 256 MiB",
		"prose.jsonl\n  Not imported: line 1 is not",
		"torn.jsonl\n  Left out: damaged lines (1), from line 17.",
		"3 skipped, 2 failed, 1 imported.")
}

func TestImportTakesTheFileThatICodeWould(t *testing.T) {
	const torn, later, earlier = "torn", "2026-03-01T10:07", "2026-03-01T10:05"
	for want, times := range map[string]map[string]string{
		"session.json":          {"session.json": later, "session.recovery.json": later, "session.json.bak": later},
		"session.recovery.json": {"session.json": earlier, "session.recovery.json": later},
		"session.json.bak":      {"session.json": torn, "session.json.bak": earlier, "snapshots/turn_1.json": later},
		"snapshots/turn_10.json": {
			"session.json": torn, "session.json.bak": torn,
			"snapshots/turn_9.json": later, "snapshots/turn_10.json": later,
		},
	} {
		t.Run(want, func(t *testing.T) {
			w := harness.New(t)
			for name, at := range times {
				content := strings.NewReplacer("Late invoice", name, "2026-03-01T10:06", at).
					Replace(foreignSample(t, w, "session.json"))
				if at == torn {
					content = content[:200]
				}
				w.WriteConfig("sessions/9e2b6c401d7f/"+name, content)
			}
			harness.Equal(t, "the file", importOne(t, w, foreign.FateImported).Title, want)
		})
	}
}

func TestImportThatIsKilledLeavesOnlyWholeSessions(t *testing.T) {
	w := harness.New(t)
	const sessions, turns = 8, 500
	for session := range sessions {
		var lines strings.Builder
		for turn := range turns {
			fmt.Fprintf(&lines, `{"type":"user","uuid":"%d","parentUuid":"%d","sessionId":"s%d",`+
				`"message":{"content":"Hi"}}`+"\n", turn, turn-1, session)
		}
		writeTranscript(w, fmt.Sprint(session), lines.String())
	}
	process := w.Start("sessions", "import")
	process.AwaitOutput("imported")
	process.Signal(os.Kill)
	process.Wait()

	w.Run("sessions", "import").OK()

	var records []ports.SessionRecord
	w.Run("sessions", "--json").OK().Decode(&records)
	harness.Equal(t, "sessions", len(records), sessions)
	for _, record := range records {
		var shown struct{ Items []ports.Item }
		harness.Must(t, json.Unmarshal([]byte(w.Run("sessions", "show", record.ID, "--json").OK().Stdout), &shown))
		harness.Equal(t, "items", len(shown.Items), turns+1)
	}
}
