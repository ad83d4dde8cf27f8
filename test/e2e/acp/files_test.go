package acp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	readText  = "fs/read_text_file"
	writeText = "fs/write_text_file"
)

// withBuffers starts a client whose buffers, by path, never reach the disk.
func withBuffers(w *harness.World, buffers map[string]string, flags ...string) *harness.Editor {
	e := w.ACP(e2e.Object{"fs": e2e.Object{"readTextFile": true, "writeTextFile": true}}, flags...)
	e.On(readText, func(params harness.Value) any {
		if content, open := buffers[params.Text("path")]; open {
			return e2e.Object{"content": content}
		}
		return harness.RPCError{Code: -32002, Message: "Resource not found"}
	})
	e.On(writeText, func(params harness.Value) any {
		buffers[params.Text("path")] = params.Text("content")
		return e2e.Object{}
	})
	return e
}

func TestACPEditsUnsavedBuffersAndShowsTheDiffFirst(t *testing.T) {
	w := harness.New(t)
	harness.Must(t, os.RemoveAll(w.Path(".git"))) // outside a repository, every edit is asked about
	path := w.Write("a.txt", "saved\n")
	model := w.Model(fake.Chat, e2e.ReadFile("a.txt"), e2e.EditFile("a.txt", "unsaved", "edited"),
		fake.Call("write_file", fake.Args{"path": "new/b.txt", "content": "fresh\n"}), e2e.ReadFile("new/b.txt"), e2e.ReadFile("gone.txt"), fake.Say("Done."))
	e := withBuffers(w, map[string]string{path: "saved\nunsaved\n"})
	e.Permit("allow")
	session := e.NewSession()

	e.Prompt(session, "Edit")

	results := e2e.ToolResults(t, model, 5)
	harness.Contains(t, results[0], "2|unsaved")
	harness.Contains(t, results[3], "1|fresh")
	harness.Contains(t, results[4], "does not exist")
	asked := e.Sent(permission)
	harness.Equal(t, "diff", asked[0].Text("toolCall.content.0"), fmt.Sprintf(`{"newText":"saved\nedited\n","oldText":"saved\nunsaved\n","path":%q,"type":"diff"}`, path))
	harness.Equal(t, "line", asked[0].Text("toolCall.locations.0.line"), "2")
	harness.Lacks(t, asked[1].Text("toolCall.content.0"), "oldText")
	harness.List(t, "written", harness.Texts(e.Sent(writeText), "content"), "saved\nedited\n", "fresh\n")
	harness.Equal(t, "disk", w.Read("a.txt"), "saved\n")
}

func TestACPNewScriptGetsItsFoldersAndItsMode(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("write_file", fake.Args{"path": "bin/hi.sh", "content": "echo hi there\n"}), e2e.Bash("bin/hi.sh"),
		fake.Reply(fake.Say("Cut"), fake.OutOfTokens()))
	e := withBuffers(w, nil, "--approval", "bypass")
	e.On(writeText, func(params harness.Value) any {
		if err := os.WriteFile(params.Text("path"), []byte(params.Text("content")), 0o644); err != nil {
			return harness.RPCError{Code: e2e.RPCInternal, Message: err.Error()}
		}
		return e2e.Object{}
	})

	harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Write it"), "max_tokens")

	harness.Contains(t, e2e.ToolResults(t, model, 2)[1], "hi there")
}

func TestACPKeepsFromTheEditorWhatItCannotCarry(t *testing.T) {
	w := harness.New(t)
	w.Write("latin.txt", "caf\xe9 old\n")
	w.Write("wide.txt", "\xff\xfeo\x00l\x00d\x00")
	w.Write("large.txt", strings.Repeat("line\n", 1<<20)+"old\n")
	outside := w.Write(filepath.Join(w.Home, "outside.txt"), "old\n")
	model := w.Model(fake.Chat)
	for _, name := range []string{"latin.txt", "wide.txt", "large.txt", outside} {
		model.Then(e2e.EditFile(name, "old", "new"))
	}
	model.Then(fake.Say("Done."))
	e := withBuffers(w, nil, "--approval", "bypass")

	e.Prompt(e.NewSession(), "Edit")

	harness.Equal(t, "requests", len(e.Sent(readText))+len(e.Sent(writeText)), 0)
	harness.List(t, "files", []string{w.Read("latin.txt"), w.Read("wide.txt"), w.Read(outside), w.Read("large.txt")[5<<20:]},
		"caf\xe9 new\n", "\xff\xfen\x00e\x00w\x00", "new\n", "new\n")
}

func TestACPTakesAnEditorsRefusalAsFinal(t *testing.T) {
	w := harness.New(t)
	w.Write("private.txt", "hidden\n")
	model := w.Model(fake.Chat, e2e.ReadFile("private.txt"), fake.Call("write_file", fake.Args{"path": "b.txt", "content": "b"}), fake.Say("Done."))
	e := withBuffers(w, nil, "--approval", "bypass")
	refuse := func(harness.Value) any { return harness.RPCError{Code: e2e.RPCInternal, Message: "Not that one"} }
	e.On(readText, refuse)
	e.On(writeText, refuse)

	e.Prompt(e.NewSession(), "Go")

	for _, result := range e2e.ToolResults(t, model, 2) {
		harness.Contains(t, result, "the editor did not", "Not that one")
	}
	harness.Equal(t, "written", w.Exists("b.txt"), false)
}

func TestACPNamesFilesThroughTheLinkThatTheEditorOpened(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "saved\n")
	link := filepath.Join(w.Home, "link")
	harness.Must(t, os.Symlink(w.Dir, link))
	model := w.Model(fake.Chat, e2e.ReadFile("a.txt"), fake.Say("Done."))
	e := withBuffers(w, map[string]string{filepath.Join(link, "a.txt"): "unsaved\n"})
	e.Dir = link
	session := e.NewSession()

	e.Prompt(session, "Read")

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "unsaved")
	e.Call("session/load", in(w.Dir, session))
}

func TestACPStoresOnlyTheHunksOfAnEdit(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "far away\n"+strings.Repeat("line\n", 20)+"old\n")
	w.Model(fake.Chat, e2e.EditFile("a.txt", "old", "new"), fake.Say("Done."))
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()

	e.Prompt(session, "Edit")

	harness.Contains(t, e.Updates("tool_call_update")[0].Text("content.0.newText"), "far away", "new")
	harness.Lacks(t, w.Run("sessions", "show", session, "--json").OK().Stdout, "far away")
}

func TestACPKeepsTheMarksThatAnEditorStrips(t *testing.T) {
	for name, c := range map[string]struct{ saved, unsaved, want string }{
		"CRLF":            {"one\r\ntwo\r\n", "", "one\r\n2\r\n"},
		"mixed":           {"one\ntwo\r\nend\n", "", "one\n2\r\nend\n"},
		"BOM":             {"\ufeffone\ntwo\n", "", "\ufeffone\n2\n"},
		"unsaved changes": {"\ufeffone\r\ntwo\r\n", "more\n", "\ufeffone\r\n2\r\nmore\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Write("a.txt", c.saved)
			w.Model(fake.Chat, e2e.EditFile("a.txt", "two", "2"), fake.Say("Done."))
			e := w.ACP(e2e.Object{"fs": e2e.Object{"readTextFile": true, "writeTextFile": true}}, "--approval", "bypass")
			e.On(readText, func(harness.Value) any {
				return e2e.Object{"content": strings.NewReplacer("\r", "", "\ufeff", "").Replace(c.saved) + c.unsaved}
			})
			e.On(writeText, func(params harness.Value) any {
				w.Write("a.txt", params.Text("content"))
				return e2e.Object{}
			})

			e.Prompt(e.NewSession(), "Edit")

			harness.Equal(t, "file", w.Read("a.txt"), c.want)
			harness.Lacks(t, e.Sent(writeText)[0].Text("content"), "\r", "\ufeff")
		})
	}
}
