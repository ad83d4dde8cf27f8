package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/commands"
	"icode/domain/mcp"
	"icode/ports"
)

// prompt is a server's prompt as a slash command.
type prompt struct {
	ports.MCPTool
	server *server
}

func (p prompt) command() ports.PromptCommand {
	var hints []string
	for _, parameter := range p.Parameters {
		if parameter.Required {
			hints = append(hints, "<"+parameter.Name+">")
		} else {
			hints = append(hints, "["+parameter.Name+"]")
		}
	}
	return ports.PromptCommand{
		Name: mcp.CommandName(p.server.Name, p.Name), Server: p.server.Name,
		Description: cmp.Or(clip.Line(p.Description, 200), "A prompt of the MCP server "+p.server.Name),
		Hint:        clip.Line(strings.Join(hints, " "), 200),
	}
}

func (v *view) commands() (all []ports.PromptCommand) {
	for _, p := range v.prompts {
		all = append(all, p.command())
	}
	return all
}

// invoked finds the prompt that a message starts with, if any, and the request for it.
func (v *view) invoked(message string) (*prompt, ports.MCPRequest, error) {
	name, argument, slash := commands.Split(message)
	if !slash {
		return nil, ports.MCPRequest{}, nil
	}
	all := v.commands()
	command, found := commands.Find(all, name)
	if !found {
		return nil, ports.MCPRequest{}, nil
	}
	p := &v.prompts[slices.IndexFunc(all, func(other ports.PromptCommand) bool { return other.Name == command.Name })]
	arguments, err := promptArguments(p.Parameters, argument)
	if err != nil {
		err = ports.Errorf(ports.CodeInvalidInput, "/%s %w. Write /%[1]s %[3]s.", command.Name, err, command.Hint)
	}
	return p, ports.MCPRequest{Action: ports.MCPGetPrompt, Name: p.Name, Arguments: arguments}, err
}

// Commands lists the servers' prompts as they are typed.
func (e *Extension) Commands() []ports.PromptCommand { return e.current().commands() }

// CheckPrompt says what a message lacks for the prompt that it invokes.
func (e *Extension) CheckPrompt(message string) error {
	_, _, err := e.current().invoked(message)
	return err
}

// promptArguments gives what was typed to a prompt's parameters: NAME=VALUE to that one, and the
// other words in order. The last takes the rest as it is, so prose or code keeps its lines and quotes.
func promptArguments(parameters []ports.MCPParameter, typed string) (json.RawMessage, error) {
	values := map[string]string{}
	open := slices.Clone(parameters)
	for rest := strings.TrimSpace(typed); rest != "" && len(open) > 0; {
		word, after := commands.CutWord(rest)
		name, value, named := strings.Cut(word, "=")
		i := slices.IndexFunc(open, func(p ports.MCPParameter) bool { return named && p.Name == name })
		switch {
		case i >= 0:
		case len(open) == 1 && after != "":
			i, value, after = 0, rest, ""
		default:
			i, value = 0, word
		}
		values[open[i].Name], rest = value, after
		open = slices.Delete(open, i, i+1)
	}
	if i := slices.IndexFunc(open, func(p ports.MCPParameter) bool { return p.Required }); i >= 0 {
		return nil, fmt.Errorf("needs its %.64s", open[i].Name)
	}
	return json.Marshal(values)
}
