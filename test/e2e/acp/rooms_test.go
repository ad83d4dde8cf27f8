package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnEditorGetsWhatAPersonaAndARoomSend(t *testing.T) {
	f := e2e.NewFamily(t)
	e2e.Speaker(f.World, "ada", "delivery: message").Then(e2e.Speaks("To you.")...)
	e2e.Speaker(f.World, "bob").Then(e2e.Speaks("To the room.")...)
	e := f.ACP(nil, "--persona", "ada")
	session := e.NewSession()

	for _, prompt := range []string{"Hello", "/room new design bob ada", "/room design Hello"} {
		harness.Equal(t, prompt, e.Prompt(session, prompt), "end_turn")
	}

	harness.Contains(t, e.Chunks("agent_message_chunk"), "To you.", "Made the room", "Bob: To the room.")
}

func TestAnEditorIsAskedTheQuestionsOfBotsAndRooms(t *testing.T) {
	for _, command := range []string{"/bot ada Make it", "/room design Make it"} {
		for choice, made := range map[string]bool{"allow": true, "reject": false} {
			t.Run(command+", "+choice, func(t *testing.T) {
				f := e2e.NewFamily(t)
				ada := e2e.Speaker(f.World, "ada", "delivery: message")
				e2e.Speaker(f.World, "bob")
				ada.Then(e2e.Bash("touch " + f.Path("made")))
				ada.Then(e2e.Speaks("That is all.")...)
				e := f.ACP(nil, "--approval", "manual")
				e.Permit(choice)
				session := e.NewSession()
				e.Prompt(session, "/room new design ada bob")

				harness.Equal(t, "stop", e.Prompt(session, command), "end_turn")

				harness.Contains(t, e.Updates("tool_call")[0].Text("title"), "touch ")
				harness.Contains(t, e.Chunks("agent_message_chunk"), "That is all.")
				harness.Equal(t, "made", f.Exists("made"), made)
			})
		}
	}
}

func TestAnEditorIsShownThePlanOfABot(t *testing.T) {
	f := e2e.NewFamily(t)
	e2e.Speaker(f.World, "ada").Then(fake.Say("# Proposed plan\n\nPaint the fence."))
	e := f.ACP(nil, "--approval", "plan")
	e.Permit("reject")

	e.Prompt(e.NewSession(), "/bot ada Make it")

	harness.Contains(t, e.AwaitSent("session/request_permission").String(), "Asked by Ada", "Paint the fence.")
}
