package cli

import (
	"io"
	"os"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func runWithInput(w *harness.World, input io.Reader, args ...string) harness.Result {
	cmd := w.Command(args...)
	cmd.Stdin = input
	return w.Launch(cmd).Wait()
}

func TestPipedInputJoinsTheTask(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Done."))
	fileAt := func(offset int64) io.Reader {
		file, err := os.Open(w.Write("list.txt", "one\ntwo\n"))
		harness.Must(t, err)
		t.Cleanup(func() { file.Close() })
		_, err = file.Seek(offset, io.SeekStart)
		harness.Must(t, err)
		return file
	}
	for _, c := range []struct {
		input io.Reader
		args  []string
		want  string
	}{
		{strings.NewReader("\ufeff+added\r\n"), e2e.Task("Review"), "Review\n\n<stdin>\n+added\n</stdin>"},
		{strings.NewReader(" \n"), e2e.Task("Review"), "Review"},
		{strings.NewReader("The whole task"), []string{"-p"}, "The whole task"},
		{fileAt(0), []string{"-p", "Count"}, "Count\n\n<stdin>\none\ntwo\n</stdin>"},
		{fileAt(4), []string{"Count these", "-p"}, "Count these"},
		{fileAt(4), []string{"-p", "Count", "--stdin"}, "Count\n\n<stdin>\ntwo\n</stdin>"},
	} {
		runWithInput(w, c.input, c.args...).OK()
		harness.List(t, strings.Join(c.args, " "), e2e.LastRequest(model).Texts(fake.User), c.want)
	}
	binary := runWithInput(w, strings.NewReader("\x89PNG\x00\x00"), "-p", "Look", "--json").Fails(ports.CodeInvalidInput)
	harness.Contains(t, binary.Error, "piped input", "</dev/null")
}

func TestContinueTakesTheLatestSessionAndReportsOnlyItsOwnUsage(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		fake.Reply(fake.Usage(1000, 10), fake.Say("One.")), fake.Reply(fake.Usage(2000, 500), fake.Say("Two.")))
	w.Profile("fake", model.URL, fake.Chat, "price: {input: 100, output: 100}")
	first := w.Run("-cp", "First", "--json")
	harness.Contains(t, first.Stderr, "no_earlier_session")

	second := w.Run("-p", "Second", "-c", "--json")

	var result struct{ Usage ports.Usage }
	second.Decode(&result)
	harness.Equal(t, "session", second.Answer().SessionID, first.Answer().SessionID)
	harness.List(t, "tokens and cents", []int{result.Usage.Input, result.Usage.Output, int(result.Usage.Cost*100 + 0.5)},
		2000, 500, 25)
}

func TestAMistypedCommandIsNeverAPrompt(t *testing.T) {
	w := harness.New(t)
	harness.Contains(t, w.Run("sesions", "list").Exits(2).Stderr, "did you mean sessions?")
	harness.Contains(t, w.Run("fix", "the", "bug").Exits(2).Stderr, "in quotes")
	harness.Contains(t, w.Run("run", "fix the bug").Exits(2).Stderr, "name an agent")
	harness.Contains(t, w.Run("fix the bug").Exits(1).Stderr, "needs a terminal", "icode -p")
}

func TestPipedInputIsMaskedAndRunsNoCommand(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."))
	key := "sk_live_" + strings.Repeat("x7", 12)
	w.Write(".env", "STRIPE="+key+"\n")
	diff := "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-A=1\n+PLACE=under-the-mat\n"

	run := runWithInput(w, strings.NewReader("log: "+key+"\n"+diff), "-p", "Review").OK()

	harness.Contains(t, run.Stderr, "are masked")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), key, "under-the-mat")
	harness.Contains(t, runWithInput(w, strings.NewReader("/undo\n"), "-p", "-c").Exits(1).Stderr, "does not run /undo")
}
