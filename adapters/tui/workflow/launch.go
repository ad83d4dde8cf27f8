package workflow

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/highlight"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const sourceWidth = 128

// launch is the way to a run: trust if that is due, an input if there is none, and the start.
type launch struct {
	*Manager
	origin  Origin
	request ports.WorkflowRequest
}

func (l launch) begin() {
	l.read(func(source ports.WorkflowSource) {
		next := launch.run
		if l.request.Input == "" && !l.request.Resume {
			next = func(l launch) { l.askInput(source) }
		}
		if source.Trusted {
			next(l)
		} else {
			l.askTrust(source, next)
		}
	})
}

func (l launch) read(then func(ports.WorkflowSource)) {
	l.env.Go(func(ctx context.Context) func() {
		source, err := l.deps.Workflows.Read(ctx, l.origin.Dir, l.request.ID)
		if err != nil {
			return func() { l.env.Complain(err) }
		}
		return func() { then(source) }
	})
}

func (l launch) run() {
	l.start(l.origin, l.request, func(err error) {
		switch ports.AsError(err).Code {
		case ports.CodeNotConfirmed: // what shows only once it loads has changed, or the file has meanwhile
			l.read(func(source ports.WorkflowSource) { l.askTrust(source, launch.run) })
		case ports.CodeInterrupted:
		default:
			l.origin.Note(ui.Bad, err.Error())
		}
	})
}

func (l launch) askTrust(source ports.WorkflowSource, next func(launch)) {
	env := l.env
	dialog := &widget.Dialog{
		Title: env.T("Trust the workflow %s?", source.ID), Colour: theme.Warning, Width: sourceWidth,
	}
	blocks := []widget.Block{widget.Paragraph(theme.Text,
		env.T("It is new or has changed. Its code can do all that you can, and asks for no approval."))}
	blocks = append(blocks, widget.Paragraph(theme.Muted, source.Path))
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(source.Files)), func(name string) bool {
		return name == filepath.Base(source.Path)
	})
	if len(others) > 0 {
		const most = 8
		names := strings.Join(others[:min(most, len(others))], ", ")
		if len(others) > most {
			names += ", …"
		}
		blocks = append(blocks, widget.Paragraph(theme.Warning, env.T("Also trusted, and not shown here: %s", names)))
	}
	buttons := widget.NewButtons(
		widget.Button{Label: env.T("Trust"), Key: "y", Press: func() {
			dialog.Close()
			l.request.Trust, l.request.Reviewed = true, source.Digest
			next(l)
		}},
		widget.Button{Label: env.T("Cancel"), Key: "n", Press: dialog.Close},
	)
	buttons.Current = 1
	dialog.Body = widget.NewForm(append(blocks, widget.Gap{}, widget.NewText(listing(source)), widget.Gap{}, buttons)...)
	dialog.Hints = []widget.Hint{
		{Key: "y", Label: env.T("trust")}, {Key: "PgUp PgDn", Label: env.T("scroll")},
		dialog.Escape(env.T("cancel")),
	}
	dialog.Open(env)
}

// listing wraps long lines, so that nothing can hide past the edge. Python also ends a line at a lone CR.
func listing(source ports.WorkflowSource) widget.Label {
	return func(width int) (rows []ui.Line) {
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source.Text, "\uFEFF"))
		var colours highlight.Highlighter
		for i, line := range colours.Lines("python", strings.TrimRight(text, "\n")) {
			number := ui.Ink(theme.Faint, fmt.Sprintf("%3d ", i+1))
			rows = append(rows, widget.Indent(number, ui.Wrap(line, max(1, width-len(number.Text))))...)
		}
		return rows
	}
}

func (l launch) askInput(source ports.WorkflowSource) {
	env := l.env
	dialog := widget.AskText(env, widget.Asking{
		Title:  env.T("Start %s", source.ID),
		Help:   env.T("The input is the text that the first node gets. It may be empty."),
		Editor: editor.Options{MultiLine: true, Placeholder: env.T("Input")},
		Entered: func(input string) {
			l.request.Input = input
			l.run()
		},
	})
	dialog.Hints = slices.Insert(dialog.Hints, len(dialog.Hints)-1, widget.Hint{
		Key: "ctrl+o", Label: env.T("source"),
		Do: func() { widget.ShowText(env, source.Path, listing(source)).Width = sourceWidth },
	})
}
