//go:build unix

package chat

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const keyF2, keyF4, nextTab = "\x1bOQ", "\x1bOS", "\x1b[6;5~"

// chatAt waits for the session, whose model is "fake", and opens a screen.
func chatAt(w *harness.World, keys ...string) *harness.Terminal {
	chat := w.Chat()
	chat.See("Ask anything", "fake")
	chat.Type(keys...)
	chat.See("Clone", "✓")
	return chat
}

// retype replaces the text of the field that has the keyboard.
func retype(chat *harness.Terminal, text string) {
	chat.Type(harness.Ctrl('e'), harness.Ctrl('u'), text)
}

func saveProfile(chat *harness.Terminal) {
	chat.Type(harness.Ctrl('s'))
	chat.See("Saved.")
}

// leaveAndAsk closes an editor from one of its fields, and runs a turn that ends with "Done."
func leaveAndAsk(chat *harness.Terminal) {
	chat.Type(harness.Esc, harness.Esc)
	converse(chat, "Hi", "Done.")
}

func TestAModelIsAddedFromTheServersListTestedAndActivatedByKeyboard(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	server := w.Serve(fake.Say("OK"), fake.Say("Done."))
	server.Offer("tiny", "gpt-4o")
	chat := chatAt(w, keyF4)
	chat.Type("n", "Another", harness.Enter)
	chat.See("New model")
	chat.Type("Lab", harness.Tab, harness.Tab)
	retype(chat, server.URL+"/v1")
	chat.Type(harness.Tab)
	retype(chat, "hunter2")
	chat.Type(harness.Ctrl('s'))
	chat.See("needs a model", "•••••••")
	chat.Type(harness.Tab, harness.Tab, harness.Tab, harness.Enter)
	chat.See("tiny", "128k context")
	chat.Type("4o", harness.Enter)
	chat.See("Filled in")
	chat.Type(nextTab)
	chat.See("Context window   from the catalogue")
	chat.Type(harness.Esc, "t")
	chat.See("gpt-4o answered.")
	saveProfile(chat)
	chat.Type("a")
	chat.See("Lab is the active model.", "Lab ✓")
	chat.Type(harness.Esc, "Hi", harness.Enter)
	chat.See("Done.")

	harness.Contains(t, w.Run("models").OK().Stdout, "128k")
	harness.Equal(t, "model", e2e.LastRequest(server).Model, "gpt-4o")
	harness.Equal(t, "key", e2e.LastRequest(server).Header.Get("Authorization"), "Bearer hunter2")
	harness.Equal(t, "the key was shown", strings.Contains(chat.Raw(), "hunter2"), false)
}

func TestAnEditOfTheSessionsModelAppliesAndKeepsTheRestOfItsFile(t *testing.T) {
	w := harness.New(t)
	server := w.Model(fake.Chat, fake.Say("Done."))
	file := w.Config + "/models/fake.yaml"
	before := w.Read(file) + "max_context_tokens: 64000 # measured\n"
	w.Write(file, before)
	chat := chatAt(w, "/models", harness.Enter)
	chat.Click("Limits")
	chat.Click("64000")
	retype(chat, "lots")
	chat.Click("Save")
	chat.See(`Nothing was saved: Context window is "lots"`)
	harness.Equal(t, "file", w.Read(file), before)

	retype(chat, "64000")
	chat.Click("Connection")
	chat.Click("fake-model")
	retype(chat, "better")
	w.Write(file, before+"max_output_tokens: 777\n")
	saveProfile(chat)
	leaveAndAsk(chat)
	harness.Equal(t, "model", e2e.LastRequest(server).Model, "better")
	harness.Equal(t, "file", w.Read(file), strings.Replace(before, "fake-model", "better", 1)+"max_output_tokens: 777\n")
}

func TestModelsAreClonedAndDeletedByMouse(t *testing.T) {
	w := harness.New(t)
	server := w.Serve(fake.Say("Done."))
	w.Profile("fake", server.URL, fake.Chat, "# from the lab")
	w.Activate("fake")
	chat := chatAt(w, keyF4)
	remove := func() {
		chat.Click(" Delete ")
		chat.See("with its key?")
		chat.Click(" Delete    Cancel")
	}
	remove()
	chat.See("the last model profile")
	chat.Click("Clone")
	chat.See("fake copy")
	chat.Click("Save")
	chat.See("Saved.")
	chat.Click("fake ✓")
	chat.SeeNo("Name          fake copy")
	remove()
	chat.See("fake is deleted.", "fake copy ✓")
	chat.Click("Esc close")
	chat.See("Code Agent · fake copy")
	chat.Type("Hi", harness.Enter)
	chat.See("Done.")

	id := strings.TrimSpace(w.Run("config", "get", "model.profile.active").OK().Stdout)
	harness.Contains(t, w.Read(w.Config+"/models/"+id+".yaml"), "# from the lab")
}

func TestUnsavedChangesAreDroppedOnlyAfterAsking(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := chatAt(w, keyF4)
	chat.Type(harness.Enter, "-two", harness.Esc, harness.Esc)
	chat.See("Unsaved changes")
	chat.Type(harness.Enter)
	chat.SeeNo("Unsaved changes")
	chat.See("fake-two", "not saved")
	chat.Type(harness.Esc, "y")
	chat.See("Ask anything")
	harness.Contains(t, w.Read(w.Config+"/models/fake.yaml"), "name: fake\n")
}

func TestTheEditorsAreReadOnlyDuringATurn(t *testing.T) {
	w := harness.New(t)
	hold := make(chan struct{})
	w.Model(fake.Chat, fake.Reply(fake.Say("Thinking it over"), fake.Stall(hold), fake.Say(".")))
	chat := w.Chat()
	chat.See("Ask anything", "fake")
	chat.Type("Hi", harness.Enter)
	chat.See("Thinking")
	chat.Type(keyF4)
	chat.See("read-only during a turn", "fake-model")
	chat.Type(harness.Enter, "-early", harness.Ctrl('s'))
	chat.See("Wait for the turn to end")
	close(hold)
	chat.SeeNo("read-only during a turn")
	chat.Type("-late")
	saveProfile(chat)
	harness.Contains(t, w.Read(w.Config+"/models/fake.yaml"), "name: fake-late\n")
}
