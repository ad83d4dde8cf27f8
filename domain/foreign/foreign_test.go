package foreign

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"icode/ports"
)

// outline spells each item after its turn, less the closing notice, and then the losses.
func outline(session Session) string {
	var steps []string
	for _, item := range session.Items[:len(session.Items)-1] {
		steps = append(steps, fmt.Sprintf("%d %s", item.Turn, describe(item)))
	}
	return strings.Join(append(steps, session.Losses...), "; ")
}

func describe(item ports.Item) string {
	switch {
	case item.User != nil && item.User.Injected:
		return "adds " + item.User.Text
	case item.User != nil:
		return "asks " + item.User.Text
	case item.Reply != nil:
		parts := []string{"says " + item.Reply.Text()}
		for _, call := range item.Reply.Calls() {
			parts = append(parts, "("+call.Name+call.Arguments+")")
		}
		return strings.Join(parts, "")
	case item.Result != nil:
		return fmt.Sprintf("%s %s %s", item.Result.Tool, item.Result.Status, item.Result.Text)
	case item.Ran != nil:
		return "ran " + item.Ran.View.Terminal.Command + ": " + item.Ran.Text
	case item.Compaction != nil:
		return fmt.Sprintf("through %d %s", item.Compaction.Through, item.Compaction.Text)
	}
	return "notice " + item.Notice.Text
}

// entry is a line of a transcript. Content that does not start with [ is a text.
func entry(kind, id, parent, content string, fields ...string) string {
	if !strings.HasPrefix(content, "[") {
		content = fmt.Sprintf("%q", content)
	}
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"sessionId":"s","message":{"content":%s}%s}`+"\n",
		kind, id, parent, content, strings.Join(append([]string{""}, fields...), ","))
}

func TestClaudeTranscriptGivesTheBranchInForce(t *testing.T) {
	const user, model, boundary = "user", "assistant", `"subtype":"compact_boundary"`
	use := func(id string) string {
		return fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%[1]q,"input":{}}]`, id)
	}
	result := func(id string) string {
		return fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":"r"}]`, id)
	}
	start := entry(user, "1", "", "A") + entry(model, "2", "1", "B")
	for name, test := range map[string]struct{ lines, want string }{
		"a rewind": {
			entry(user, "3", "2", "old") + entry(model, "4", "3", "old") + entry(user, "5", "2", "new"),
			"2 asks new",
		},
		"parallel calls": {
			entry(model, "3", "2", use("X")) + entry(model, "4", "3", use("Y")) +
				entry(user, "5", "3", result("X")) + entry(user, "6", "4", result("Y")),
			"(X{})(Y{}); 1 X ok r; 1 Y ok r",
		},
		"an error written late": {
			entry(user, "3", "2", "C") + entry(model, "4", "3", "D") + entry("system", "5", "3", "[]") +
				entry(user, "6", "5", "E"),
			"2 asks C; 2 says D; 3 asks E",
		},
		"a side chain and a failed request": {
			entry(user, "3", "2", "C") + entry(model, "4", "3", "API Error", `"isApiErrorMessage":true`) +
				entry(user, "5", "", "side", `"isSidechain":true`),
			"2 asks C",
		},
		"lines written again": {start + entry(user, "3", "2", "C") + start, "2 asks C"},
		"a damaged parent": {
			"{\"type\":\n" + entry(user, "4", "3", "C"),
			"2 asks C; Left out: damaged lines (1), from line 3.",
		},
		"what a later version may write": {
			entry("voice", "3", "2", "C", `"timestamp":"noon"`),
			`Left out: content of the type "voice" (1).; Left out: times that cannot be read (1).`,
		},
		"a cycle": {entry(user, "3", "4", "C") + entry(model, "4", "3", "D"), "2 asks C; 2 says D"},
		"a compaction that keeps the last turn": {
			entry(user, "3", "2", "C") +
				entry("system", "4", "", "", boundary, `"logicalParentUuid":"3"`,
					`"compactMetadata":{"preservedSegment":{"headUuid":"3"}}`) +
				entry(user, "5", "4", "S", `"isCompactSummary":true`),
			"2 asks C; 2 through 2 S",
		},
		"a compaction beside the chain": {
			entry("system", "3", "", "", boundary, `"logicalParentUuid":"2"`) +
				entry(user, "4", "3", "S", `"isCompactSummary":true`) +
				entry(user, "5", "2", "<command-name>/compact</command-name>") +
				entry(user, "6", "5", "<local-command-stdout>Compacted</local-command-stdout>") +
				entry(model, "7", "6", "C"),
			"1 through 2 S; 1 says C",
		},
		"a command for the model": {
			entry(user, "3", "2", "<command-name>/review</command-name><command-args>main</command-args>") +
				entry(user, "4", "3", "Review it", `"isMeta":true`),
			"2 asks /review main; 2 notice Review it",
		},
		"the user's own shell": {
			entry(user, "3", "2", "<local-command-caveat>x</local-command-caveat>", `"isMeta":true`) +
				entry(user, "4", "3", "<bash-input>ls</bash-input>") +
				entry(user, "5", "4", "<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>"),
			"1 ran ls: a",
		},
		"a message during the turn": {
			entry("attachment", "3", "2", "", `"attachment":{"type":"queued_command","prompt":"C"}`), "1 adds C",
		},
		"a reminder, a document and a stray result": {
			entry(user, "3", "2", `[{"type":"text","text":"<system-reminder>x</system-reminder>"},`+
				`{"type":"document"}]`) +
				entry(user, "4", "3", result("X")),
			`2 asks [Content of the type "document" was not imported.]; ` +
				`Left out: content of the type "document" (1).; Left out: results without a call (1).`,
		},
	} {
		session, err := ReadClaude(start+test.lines, time.Time{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		rest, started := strings.CutPrefix(outline(session), "1 asks A; 1 says B")
		if !started || strings.TrimPrefix(rest, "; ") != test.want {
			t.Errorf("%s: got %s, want it to end in %s", name, outline(session), test.want)
		}
	}
}

func TestClaudeTitle(t *testing.T) {
	const (
		other  = `{"type":"summary","summary":"other","leafUuid":"9"}` + "\n"
		own    = `{"type":"summary","summary":"own","leafUuid":"1"}` + "\n"
		ai     = `{"type":"ai-title","aiTitle":"ai"}` + "\n"
		custom = `{"type":"custom-title","customTitle":"custom"}` + "\n"
	)
	for lines, want := range map[string]string{other: "", own + other: "own", ai + own: "ai", custom + ai: "custom"} {
		session, err := ReadClaude(lines+entry("user", "1", "", "A"), time.Time{})
		if err != nil || session.Title != want || session.TitleChosen != (want == "custom") {
			t.Errorf("got %q and %v, want %q", session.Title, err, want)
		}
	}
}

func TestAnyRewindsLeaveThePathToTheLastMessage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var lines strings.Builder
		var path []string
		for i := range 1 + random.IntN(20) {
			parent := ""
			if path = path[:len(path)-random.IntN(min(len(path), 2)+1)]; len(path) > 0 {
				parent = "reply" + path[len(path)-1]
			}
			id := fmt.Sprint(i)
			lines.WriteString(entry("user", id, parent, id) + entry("assistant", "reply"+id, id, id))
			path = append(path, id)
		}
		for i, id := range path {
			path[i] = fmt.Sprintf("%d asks %s; %[1]d says %[2]s", i+1, id)
		}
		session, err := ReadClaude(lines.String(), time.Time{})
		if want := strings.Join(path, "; "); err != nil || outline(session) != want {
			t.Fatalf("got %+v and %v, want %s from\n%s", session, err, want, lines.String())
		}
	}
}

func TestICodeSessionGivesTheOriginalsAndTheirSummary(t *testing.T) {
	message := func(role, contents, marks string) string {
		return fmt.Sprintf(`{"role":%q,"contents":[%s],"additional_properties":{%s}}`, role, contents, marks)
	}
	summary := func(id string) string {
		return message("assistant", `"lost"`, `"_chrys_kind":"summary","_block_id":"`+id+`"`)
	}
	block := func(id, messages string) string {
		return fmt.Sprintf(`{"compressed_context_id":%q,"summary_text":%[1]q,"messages":[%s]}`, id, messages)
	}
	const call = `{"type":"function_call","call_id":"c","name":"zsh","arguments":`
	messages := []string{
		summary("S"), summary("T"),
		message("user", `"C"`, ""),
		message("assistant", call+`{"n":1}}`, `"_excluded":true`),
		message("tool", `{"type":"function_result","call_id":"c","result":"no","exception":"Error"}`, ""),
		message("assistant", `"stand-in"`, `"_group":{"_summary_of_group_ids":["g"]}`),
		message("user", `"D"`, `"_injected":true`),
		message("assistant", `"Stopped"`, `"_chrys_kind":"interrupted"`),
		message("user", `"continue"`, `"_continuation":true`),
		message("assistant", `"Content(type=x)",`+call+`"{}"},{"type":"function_result","call_id":"c","result":[1]}`,
			""),
	}
	const file = `{"meta":{"session_id":"s"},"state":{"compressed_msgs":[%s,%s],"messages":[%s]}}`
	session, err := ReadICode(fmt.Sprintf(file,
		block("S", message("user", `"A"`, "")), block("T", message("user", `"B"`, "")+","+summary("T")),
		strings.Join(messages, ",")), time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	const want = "1 asks A; 2 asks B; 2 notice lost; 2 through 3 S\n\nT; 3 asks C; 3 says (zsh{\"n\":1}); " +
		`3 zsh failed no; 3 adds D; 3 says (zsh{}); 3 zsh ok [1]; Left out: content of the type "unsaved" (1).`
	if got := outline(session); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestICodeCallsKeepHowTheyEnded(t *testing.T) {
	const file = `{"meta":{"session_id":"s"},"state":{"messages":[{"role":"user","contents":["A"]},
		{"role":"assistant","contents":[{"type":"function_call","call_id":"c","name":"bash","arguments":"{}"},
		{"type":"function_result","call_id":"c","result":"x",
		"additional_properties":{"_chrys_tool_result_metadata":{%s}}}]}]}}`
	for marks, status := range map[string]ports.CallStatus{
		`"shell_exit_code":0`: ports.CallOK, `"shell_exit_code":3`: ports.CallFailed,
		`"failed":true,"tool_error_kind":"approval_rejected"`: ports.CallDenied,
	} {
		session, err := ReadICode(fmt.Sprintf(file, marks), time.Time{})
		if got := outline(session); err != nil || !strings.Contains(got, "bash "+string(status)+" x") {
			t.Errorf("%s: got %s, %v", marks, got, err)
		}
	}
}

func BenchmarkReadClaude(b *testing.B) {
	for _, lines := range []int{1000, 100_000} {
		var text strings.Builder
		for i := range lines {
			text.WriteString(entry("user", fmt.Sprint(i), fmt.Sprint(i-1), strings.Repeat("word ", 100)))
		}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				if _, err := ReadClaude(text.String(), time.Time{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
