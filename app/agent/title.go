package agent

import (
	"context"
	_ "embed"
	"strings"

	"icode/domain/clip"
	"icode/ports"
)

//go:embed title.md
var titleInstructions string

const (
	titlePrompts     = 6
	titleSourceBytes = 600 // of each message
)

// WritesTitles reports whether titles are to be asked of a model.
func (a *Agent) WritesTitles() bool {
	settings := a.Config.Settings()
	if a.kit.depth > 0 { // a sub-agent, here or in a program of its own, ends before a title could come
		return false
	}
	return settings.Bool(ports.AutoTitle) &&
		(a.Model.Provider != ports.ProviderMock || settings.Text(ports.TitleModel) != "")
}

// Title asks the title model what a conversation is about. It is empty if the model does not say.
func (a *Agent) Title(ctx context.Context, items []ports.Item) (string, error) {
	model, err := a.titleModel()
	if err != nil {
		return "", err
	}
	reply, err := model.Generate(ctx, ports.Request{
		SessionID: a.kit.ID,
		System:    titleInstructions,
		Messages: []ports.Message{{
			Role: ports.RoleUser, Parts: []ports.Part{{Kind: ports.PartText, Text: titleSource(items)}},
		}},
	}, func(ports.Delta) {})
	if err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(strings.TrimSpace(reply.Text()), "\n")
	const wrapping = "#*`\"“”「」《》。 \t\r"
	line = strings.TrimPrefix(strings.Trim(line, wrapping), "Title:")
	return strings.TrimRight(strings.TrimLeft(line, wrapping), wrapping+"."), nil
}

// titleSource is the first prompt, the latest ones and the last answer.
func titleSource(items []ports.Item) string {
	var said []string
	answer := ""
	for _, item := range items {
		if item.User != nil && !item.ContinuesGoal() {
			said = append(said, "User: "+clip.Head(item.User.Text, titleSourceBytes))
		} else if item.Reply != nil {
			answer = item.Reply.Text()
		}
	}
	if len(said) > titlePrompts {
		said = append(said[:1], said[len(said)-titlePrompts+1:]...)
	}
	return strings.Join(append(said, "Agent: "+clip.Head(answer, titleSourceBytes)), "\n\n")
}
