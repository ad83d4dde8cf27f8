package slash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

// setting is something of a session that a command shows alone, and switches with an argument.
type setting struct {
	label   string
	change  ports.Command
	current func(ports.SessionInfo) string
	choices func() []string
}

func (s setting) run(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument != "" {
		return stored(s.switchTo)(ctx, c)
	}
	current, choices := s.current(c.before.Info), s.choices()
	if !slices.Contains(choices, current) { // it has no file, or has none any more
		choices = append(choices, current)
	}
	return ports.SlashResult{Text: fmt.Sprintf("%s: `%s`\n\n%s", s.label, current, listed("Choices", choices))}, nil
}

func (s setting) switchTo(ctx context.Context, c call) (ports.SlashResult, error) {
	if _, err := c.session.Do(ctx, s.change); err != nil {
		return ports.SlashResult{}, err
	}
	info := c.session.State().Info
	text := fmt.Sprintf("%s: `%s`", s.label, s.current(info))
	return ports.SlashResult{Text: text, View: ports.SlashView{Switched: &info}}, nil
}

func approval(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.OneShot && c.Argument != "" {
		return fail(ports.CodeInvalidInput, "A mode lasts only while its session is open. Use --approval.")
	}
	return setting{
		label:   "Approval",
		change:  ports.SetMode{Mode: ports.ApprovalMode(strings.ToLower(c.Argument))},
		current: func(info ports.SessionInfo) string { return string(info.Mode) },
		choices: func() []string { return []string{"manual", "auto", "plan", "bypass"} },
	}.run(ctx, c)
}

func model(ctx context.Context, c call) (ports.SlashResult, error) {
	return setting{
		label:   "Model",
		change:  ports.Reconfigure{Model: c.Argument},
		current: func(info ports.SessionInfo) string { return info.Model },
		choices: func() []string {
			if c.before.Info.ModelBound {
				return nil
			}
			return names(c.Profiles(c.before.Info.Dir).Models(), func(m ports.ModelListing) string { return m.ID })
		},
	}.run(ctx, c)
}

func effort(ctx context.Context, c call) (ports.SlashResult, error) {
	return setting{
		label:   "Effort",
		change:  ports.Reconfigure{Effort: c.Argument},
		current: func(info ports.SessionInfo) string { return cmp.Or(info.Effort, ports.DefaultEffort) },
		choices: func() []string { return append(slices.Clone(c.before.Info.Efforts), ports.DefaultEffort) },
	}.run(ctx, c)
}

func agent(ctx context.Context, c call) (ports.SlashResult, error) {
	return setting{
		label:   "Agent",
		change:  ports.Reconfigure{Agent: c.Argument},
		current: func(info ports.SessionInfo) string { return info.Agent },
		choices: func() (choices []string) {
			for _, listing := range c.Profiles(c.before.Info.Dir).Agents() {
				if listing.Candidate() {
					choices = append(choices, listing.Name)
				}
			}
			return choices
		},
	}.run(ctx, c)
}

func rebuild(ctx context.Context, c call) (ports.SlashResult, error) {
	_, err := c.session.Do(ctx, ports.Reconfigure{Rebuild: true})
	const text = "The settings and the agent's profile were read again."
	return ports.SlashResult{Text: text, View: ports.SlashView{Rebuilt: true}}, err
}
