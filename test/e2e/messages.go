package e2e

import (
	"strings"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Speaker writes the card of a persona with a scripted model of its own. Its name is its id with a capital.
func Speaker(w *harness.World, id string, keys ...string) *fake.Server {
	model := w.Serve()
	w.Profile(id, model.URL, fake.Chat)
	keys = append(keys, "name: "+strings.ToUpper(id[:1])+id[1:], "model_alias: "+id)
	w.WriteConfig("personas/"+id+"/persona.md", "---\n"+strings.Join(keys, "\n")+"\n---\nYou are "+id+".\n")
	return model
}

func SendMessage(text string) fake.Step { return fake.Call("send_message", fake.Args{"text": text}) }

// Speaks is a whole turn of a persona that sends one message.
func Speaks(text string) []fake.Step { return []fake.Step{SendMessage(text), fake.Say("Sent.")} }

// EveryTurn takes a step at the start of each turn, and then ends the turn.
func EveryTurn(step func(fake.Request) fake.Step) fake.Step {
	return fake.From(func(r fake.Request) fake.Step {
		if r.Messages[len(r.Messages)-1].Role == fake.Tool {
			return fake.Say("Done.")
		}
		return step(r)
	})
}

// Heard is all that a model was last sent as the user's.
func Heard(model *fake.Server) string { return strings.Join(LastRequest(model).Texts(fake.User), "\n") }
