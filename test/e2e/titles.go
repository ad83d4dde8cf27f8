package e2e

import (
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Titling turns titles on, with a server of their own. The main model always answers.
func Titling(t *testing.T, script ...fake.Step) (*harness.World, *fake.Server) {
	w := harness.New(t)
	w.Model(fake.Chat).Otherwise(fake.Reply(fake.Say("Done."), fake.Usage(5000, 10)))
	titles := w.Serve(script...)
	w.Profile("titles", titles.URL, fake.Chat)
	w.Setenv("CHRYS_SESSION_TITLE_AUTO", "1")
	w.Setenv("CHRYS_MODEL_PROFILE_SESSION_TITLE", "titles")
	return w, titles
}
