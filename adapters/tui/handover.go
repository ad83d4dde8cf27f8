package tui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"icode/adapters/tui/ui"
	"icode/domain/termtext"
	"icode/ports"
)

// handOver gives the terminal back as it was found for as long as work takes.
// Sessions go on meanwhile, unpainted.
func (p *Program) handOver(work func() (then func())) {
	if p.handedOver != nil {
		return
	}
	done := make(chan struct{})
	p.handedOver = done
	p.Go(func(context.Context) func() {
		defer close(done)
		_ = p.screen.Suspend() // it cannot fail; it waits for unread keys, so it runs beside the loop
		then := work()
		return func() {
			if err := p.screen.Resume(); err != nil {
				p.stop(ports.Errorf(ports.CodeOther, "The terminal cannot be taken back: %w", err))
				return
			}
			p.handedOver, p.frame = nil, ui.Frame{}
			p.screen.Sync()
			if then != nil {
				then()
			}
		}
	})
}

// Suspend hands the terminal to the shell that started the program, until fg.
func (p *Program) Suspend() {
	if len(resumeSignals()) > 0 {
		p.handOver(func() func() {
			stopUntilContinued()
			return nil
		})
	}
}

// SetTitle names the terminal's window or tab.
func (p *Program) SetTitle(title string) { p.screen.SetTitle(termtext.SafeLine(title)) }

// Edit opens text in the user's editor, and calls done if that ends well.
func (p *Program) Edit(text string, done func(edited string)) {
	editor := Editor(p.getenv)
	p.handOver(func() func() {
		edited, err := EditText(p.ctx, editor, text)
		if err != nil {
			return func() {
				const text = "The editor %s failed (%v), so the text is unchanged. Set EDITOR to choose another."
				p.Toast(ui.Bad, p.Env().T(text, editor, err))
			}
		}
		return func() { done(edited) }
	})
}

// Editor is the command that starts the user's editor.
func Editor(getenv func(string) string) string {
	return cmp.Or(getenv("VISUAL"), getenv("EDITOR"), defaultEditor)
}

// EditText runs an editor on a text, in the process's own terminal.
func EditText(ctx context.Context, editor, text string) (string, error) {
	file, err := os.CreateTemp("", "icode-*.md")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := cmp.Or(err, file.Close()); err != nil {
		return "", err
	}
	cmd := editorCommand(ctx, editor, file.Name())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", err
	}
	content, err := os.ReadFile(file.Name())
	if err != nil {
		return "", fmt.Errorf("reading its file: %w", err)
	}
	edited := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	return strings.TrimSuffix(edited, "\n"), nil
}
