//go:build unix

package parsers

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"icode/adapters/lsp"
	"icode/adapters/osfs"
	"icode/adapters/python"
	"icode/app/terminal"
	"icode/domain/hooks"
	rules "icode/domain/lsp"
	"icode/domain/safegit"
	"icode/domain/secrets"
	"icode/domain/workflow"
	"icode/ports"
	"icode/test/harness"
)

// program runs in the place of any that is started.
type program func(in *bufio.Reader, out io.Writer)

type running chan struct{}

func (p program) Start(spec ports.ProcessSpec) (ports.Process, error) {
	ended := make(running)
	go func() {
		defer close(ended)
		p(bufio.NewReader(spec.Stdin), spec.Stdout)
	}()
	return ended, nil
}

func (r running) Exited() <-chan struct{} { return r }
func (r running) Gone() <-chan struct{}   { return r }
func (running) Exit() ports.Exit          { return ports.Exit{} }
func (running) Stop()                     {}

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func FuzzLanguageServerStream(f *testing.F) {
	const report = `{"method":"textDocument/publishDiagnostics","params":{"uri":"file:///a","diagnostics":[{}]}}`
	fuzz(f, func(_ testing.TB, text string) {
		speak := program(func(_ *bufio.Reader, out io.Writer) { _, _ = io.WriteString(out, text) })
		if server, err := (lsp.Servers{}).Start(context.Background(), speak, ports.LanguageServerSpec{}, "/"); err == nil {
			server.Stop()
		}
	}, "«a banner\n»«"+framed(report)+"»", framed(`{"id":1,"result":{"capabilities":{"textDocumentSync":{"save":true}}}}`),
		framed(`{"method":"$/progress","params":{"token":1,"value":{"kind":"begin"}}}`),
		framed(`{"id":"a","method":"workspace/configuration","params":{"items":[{}]}}`))
}

// answering is a language server that gives one result for every question.
func answering(result string) program {
	return func(in *bufio.Reader, out io.Writer) {
		for size := 0; ; {
			if _, err := fmt.Fscanf(in, "Content-Length: %d\n\n", &size); err != nil {
				return
			}
			var request struct{ ID int }
			_ = json.NewDecoder(io.LimitReader(in, int64(size))).Decode(&request) // a notice has the id 0
			if request.ID == 1 {
				_, _ = io.WriteString(out, framed(`{"id":1,"result":{"capabilities":{"diagnosticProvider":{}}}}`))
			} else if request.ID > 1 {
				_, _ = io.WriteString(out, framed(fmt.Sprintf(`{"id":%d,"result":%s}`, request.ID, result)))
			}
		}
	}
}

func FuzzLanguageServerAnswer(f *testing.F) {
	const span = `"range":{"start":{"line":0,"character":№},"end":{"line":0,"character":№}}`
	fuzz(f, func(t testing.TB, text string) {
		if !json.Valid([]byte(text)) {
			return
		}
		ctx, at := context.Background(), ports.CodePlace{Path: "/a"}
		server, err := lsp.Servers{}.Start(ctx, answering(text), ports.LanguageServerSpec{}, "/")
		harness.Must(t, err)
		defer server.Stop()
		_, _ = server.Definitions(ctx, at)
		_, _ = server.Hover(ctx, at)
		_, _ = server.Outline(ctx, at.Path)
		_, _ = server.Errors(ctx, []string{at.Path})
		edits, _ := server.Rename(ctx, at, "b")
		minified := strings.Repeat("é", len(text)) + "a\n"
		rules.Fits(minified, edits[at.Path], "a")
		_, _ = rules.Apply(minified, edits[at.Path])
	}, `[«{"uri":"file:///a",`+span+`,"name":"a","children":[{"name":"b"}]},»{}]`,
		`{"changes":{"file:///a":[«{`+span+`,"newText":"b"},»{}]}}`, `{"items":[«{`+span+`,"message":"m"},»{}]}`,
		`{"contents":[«{"value":"a"},»"b"]}`, `{"documentChanges":[{"textDocument":{"uri":"file:///a"},"edits":[{}]}]}`)
}

// The text is a name, and then a line of code to find it in.
func FuzzUsesOfAName(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		name, line, _ := strings.Cut(text, "\n")
		if parts := rules.Parts(name); len(parts) > 0 {
			for _, column := range rules.FindUses(line, parts, true) {
				harness.Equal(t, "a column is in its line", column <= len(line), true)
			}
		}
	}, "(*Cart).total()\n«é😀 Cart.total(); »", "a\n«a »")
}

func FuzzPythonWorker(f *testing.F) {
	cache := f.TempDir()
	const node, edge = `{"id":"n№","kind":"python","callable":{},"retry":{"max_attempts":1}},`, `{"src":"a","dst":"n№"},`
	last := func(id string) string { return strings.TrimSuffix(strings.ReplaceAll(node, "n№", id), ",") }
	fuzz(f, func(t testing.TB, text string) {
		speak := program(func(in *bufio.Reader, out io.Writer) {
			_, _ = io.WriteString(out, `{"version":"3.12.0"}`+"\n")
			_, _ = in.ReadString('\n')
			_, _ = io.WriteString(out, text)
		})
		pythons := python.Pythons{Processes: speak, Files: osfs.ConfigWriter{}, Cache: cache}
		worker, err := pythons.Start(context.Background(), ports.Interpreter{}, "/")
		harness.Must(t, err)
		defer worker.Close()
		loaded, _ := worker.Load(context.Background(), ports.WorkflowSource{})
		if graph, err := workflow.NewGraph(loaded.Manifest); err == nil {
			graph.Shape()
		}
	}, `«{"id":1,"printed":"a"}`+"\n»"+`{"id":1,"fault":{"message":"m"}}`,
		`{"id":1,"graph":{"manifest":{"schema_version":1,"title":"T","start":"a","outputs":["z"],"nodes":[«`+node+`»`+
			last("a")+","+last("z")+`],"edges":[«`+edge+`»{"src":"a","dst":"z"}]}}}`)
}

func FuzzTerminalOutput(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		const rows = 10
		screen := terminal.New(ports.TerminalSize{Columns: 40, Rows: rows}, io.Discard, strings.Clone)
		defer screen.Close()
		_, _ = screen.Write([]byte(text))
		harness.Equal(t, "the screen fits its rows", strings.Count(screen.Screen(), "\n") < rows, true)
	}, "«\x1b[1;31m世界 and a longer line of text\x1b[0m\r\n»", "\x1b[?1049h\x1b[2;5r\x1b[6n\x1b[2J\x1b]0;«a»\a",
		"a\x1b[999999999b", "\x1b[999999999@\x1b[999999999L\x1b[999999999S\x1b[999999999I\x1b[999999999X\x1b[999999999Z")
}

func FuzzMasking(f *testing.F) {
	const key = "key-0123456789"
	masker := secrets.NewMasker([]secrets.Secret{{Name: "KEY", Value: key}})
	masker.HidesChanges = func(path string) bool { return path == ".env" }
	fuzz(f, func(t testing.TB, text string) {
		var pieces strings.Builder
		stream := masker.Stream(&pieces)
		for rest := text; rest != ""; rest = rest[min(7, len(rest)):] {
			_, _ = io.WriteString(stream, rest[:min(7, len(rest))])
		}
		stream.Flush()
		harness.Lacks(t, pieces.String(), key)
		harness.Lacks(t, masker.Text(text), key)
		harness.Lacks(t, masker.Known(text), key)
		secrets.Redact(text)
	}, "«"+key+" https://me:hunter22@host/ key-0123…\n»", "«key-»", "a://«a:»", "«token = abc1 Bearer eyJabcdefghij.\n»",
		"«diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-a\n\x1b[32m+b\n»", "«--- a\n»", "«diff --\n»",
		"«-----BEGIN PRIVATE KEY-----»")
}

func FuzzHookAnswer(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		result := hooks.ForeignResult(hooks.BeforeToolCall, 0, text, "")
		if result.Action == hooks.ActionModify && !json.Valid(result.Apply([]byte(`{"a":1}`))) {
			t.Errorf("%q breaks the arguments", text)
		}
	}, `{"hookSpecificOutput":{"updatedInput":{«"k№":1,»"file_path":"a"}}}`, `{"decision":"block","continue":3}`)
}

func FuzzGitSettings(f *testing.F) {
	dir := f.TempDir()
	fuzz(f, func(t testing.TB, text string) {
		git := func(_ string, argv []string, out io.Writer) (int, error) {
			_, err := io.WriteString(out, map[string]string{
				"rev-parse": fmt.Sprintf("%s/.git\n%[1]s\nhooks\nconfig\nconfig.worktree\n", dir),
				"config":    "local\x00core.fsmonitor\n./run\x00" + text,
			}[argv[1]])
			return 0, err
		}
		if len(safegit.Inspector{Run: git, Files: osfs.Files{}}.Risks(dir, func(string) {})) == 0 {
			t.Errorf("%q hides a setting that runs a program", text)
		}
	}, "«local\x00branch.b№.remote\norigin\x00»", "global\x00filter.a.clean\n«'a/b' »\x00",
		"local\x00remote.a.promisor\ntrue\x00local\x00remote.a.url\next::sh\x00")
}
