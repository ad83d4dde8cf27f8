package sessionimport

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"icode/app/picture"
	"icode/domain/clip"
	"icode/domain/foreign"
	"icode/ports"
)

const (
	promptTitleChars = 60
	titleChars       = 200
	subjectChars     = 200
)

// title is masked before it is cut, so that no part of a secret is left.
func (v Service) title(session foreign.Session) string {
	first := slices.IndexFunc(session.Items, func(item ports.Item) bool { return item.User != nil })
	if session.Title == "" && first >= 0 {
		return clip.Line(v.Masker.Text(session.Items[first].User.Text), promptTitleChars)
	}
	return clip.Line(v.Masker.Text(session.Title), titleChars)
}

// preparer readies items as if they had been made here: secrets masked, images checked and calls titled.
type preparer struct {
	Service
	jsonString *regexp.Regexp
	subjects   map[string]string // by call id
	badImages  int
}

func (v Service) prepare(session *foreign.Session) {
	p := preparer{Service: v, jsonString: regexp.MustCompile(`"(?:[^"\\]|\\.)*"`), subjects: map[string]string{}}
	for _, item := range session.Items {
		switch {
		case item.User != nil:
			item.User.Text, item.User.Images = p.content(item.User.Text, item.User.Images)
		case item.Reply != nil:
			p.reply(item.Reply)
		case item.Ended() != nil:
			p.result(item.Ended())
		case item.Notice != nil:
			item.Notice.Text = v.Masker.Text(item.Notice.Text)
		case item.Compaction != nil:
			item.Compaction.Text = v.Masker.Text(item.Compaction.Text)
			item.Compaction.Summary = item.Compaction.Text
		}
	}
	if p.badImages > 0 {
		session.Losses = append(session.Losses, fmt.Sprintf("Left out: images that cannot be read (%d).", p.badImages))
	}
}

// content leaves out an image for which a provider would refuse every later request.
func (p *preparer) content(text string, images []ports.Image) (masked string, sound []ports.Image) {
	masked = p.Masker.Text(text)
	bad := p.badImages
	for _, image := range images {
		if prepared, err := picture.Prepare(image.Data); err == nil {
			sound = append(sound, prepared)
		} else {
			p.badImages++
		}
	}
	if p.badImages > bad {
		masked += "\n[An image could not be read, and was not imported.]"
	}
	return masked, sound
}

func (p *preparer) reply(reply *ports.Reply) {
	for i, part := range reply.Parts {
		reply.Parts[i].Text = p.Masker.Text(part.Text)
		if call := part.Call; call != nil {
			call.Arguments = p.maskArguments(call.Arguments)
			p.subjects[call.ID] = subject(call.Arguments)
		}
	}
}

// maskArguments looks behind JSON's escapes, which can hide a secret from the masker.
func (p *preparer) maskArguments(arguments string) string {
	if !json.Valid([]byte(arguments)) {
		return p.Masker.Text(arguments)
	}
	return p.jsonString.ReplaceAllStringFunc(arguments, func(quoted string) string {
		var text string
		_ = json.Unmarshal([]byte(quoted), &text) // it is part of valid JSON
		masked := p.Masker.Text(text)
		if masked == text {
			return quoted
		}
		requoted, _ := json.Marshal(masked) // a string always marshals
		return string(requoted)
	})
}

func (p *preparer) result(result *ports.ToolResult) {
	result.Text, result.Images = p.content(result.Text, result.Images)
	result.Kind, result.Title = p.kind(result.Tool), ports.Title{Verb: result.Tool, Subject: p.subjects[result.ID]}
	if terminal := result.View.Terminal; terminal != nil {
		terminal.Command = p.Masker.Text(terminal.Command)
		result.Title = ports.Title{Verb: "shell", Subject: clip.Line(terminal.Command, subjectChars)}
	}
}

// kind is that of icode's own tool for the same job, if it has one.
func (p *preparer) kind(tool string) ports.ToolKind {
	meaning := p.Tools.Meaning(tool)
	for _, family := range p.Tools.Families() {
		if _, declared := family.Tool(meaning); declared || meaning == string(family.Kind) {
			return family.Kind
		}
	}
	return ""
}

// subject is the argument that says most about a call, by which a search finds it.
func subject(arguments string) string {
	var values map[string]any
	_ = json.Unmarshal([]byte(arguments), &values) // a call with other arguments has no subject
	names := []string{"command", "pattern", "file_path", "path", "notebook_path", "url", "query", "description"}
	for _, name := range names {
		if text, _ := values[name].(string); text != "" {
			return clip.Line(text, subjectChars)
		}
	}
	return ""
}
