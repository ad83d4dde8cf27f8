//go:build unix

package chat

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestComposerSendsLinesMentionsPastesAndImages(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fakemodel.Say("Seen."))
	w.Profile("eyes", model.URL, fakemodel.Chat, "vision: true")
	w.Activate("eyes")
	var shot bytes.Buffer
	harness.Must(t, png.Encode(&shot, image.NewGray(image.Rect(0, 0, 1, 1))))
	w.Write("shot.png", shot.String())
	w.Write("src/main.go", "package main\n")
	log := strings.Repeat("line\n", 20)

	term := w.Chat()
	term.See("eyes")
	term.Type("one", harness.Ctrl('j'), "two", harness.ShiftEnter, "oops", harness.Ctrl('_'), "@mgo", harness.Enter)
	term.Paste(log)
	term.Paste("shot.png")
	term.See("@src/main.go [Pasted 20 lines][Image shot.png]")
	term.Type(harness.Enter)
	term.See("Seen.")

	request := model.Requests()[0]
	if got := strings.Join(request.Texts(fakemodel.User), ""); !strings.Contains(got, "one\ntwo\n@src/main.go "+log+"shot.png") {
		t.Errorf("the model was sent %q", got)
	}
	if count := bytes.Count(request.Body, []byte("data:image/png")); count != 1 {
		t.Errorf("the model was sent %d images", count)
	}
}

func TestComposerHistoryIsReadAndWrittenOnlyWhileItIsOn(t *testing.T) {
	const saved = `{"text":"an earlier prompt"}` + "\n"
	w := harness.New(t)
	w.Model(fakemodel.Chat, fakemodel.Say("First."), fakemodel.Say("Second."))
	path := filepath.Join(w.Config, "prompt_history.jsonl")
	w.Write(path, saved)

	on := w.Chat()
	on.See("Ask anything")
	on.Type(harness.Up, " again", harness.Enter)
	on.See("First.")
	want := saved + `{"text":"an earlier prompt again"}` + "\n"
	on.Until("the prompt is saved", func() bool { return w.Read(path) == want })

	w.Setenv("CHRYS_HISTORY_DISABLE", "1")
	off := w.Chat()
	off.See("Ask anything")
	off.Type("private", harness.Enter)
	off.See("Second.")
	off.Type(harness.Ctrl('r'))
	off.See("No results")
	if got := w.Read(path); got != want {
		t.Errorf("the history holds %q", got)
	}
}
