package tui

import (
	"bytes"
	"context"
	"os/exec"
	"runtime"
	"time"

	"golang.org/x/text/encoding/unicode"

	"icode/adapters/tui/ui"
)

const clipboardPatience = 3 * time.Second

// Copy implements ui.Layers. A terminal never says whether it obeyed OSC 52, so
// only a system tool's success is reported as a copy.
func (p *Program) Copy(text string) {
	env := p.Env()
	p.Go(func(ctx context.Context) func() {
		if p.clipboard.copy(ctx, text) {
			return func() { p.Toast(ui.Good, env.T("Copied.")) }
		}
		return func() {
			p.screen.SetClipboard([]byte(text))
			p.Toast(ui.Info, env.T("Asked the terminal to copy it. "+
				"If nothing pastes, allow clipboard access (OSC 52) there."))
		}
	})
}

// clipboard writes to the desktop's clipboard with the system's own tools.
type clipboard struct{ getenv func(string) string }

func (c clipboard) copy(ctx context.Context, text string) bool {
	if c.getenv("TMUX") != "" {
		// tmux ignores a program's OSC 52 by default, but passes its own buffers on.
		feed(ctx, []string{"tmux", "load-buffer", "-w", "-"}, []byte(text))
	}
	for _, tool := range c.tools() {
		input := []byte(text)
		if tool[0] == "clip.exe" {
			encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
			input, _ = encoder.Bytes(input) // it replaces what it cannot encode
		}
		if feed(ctx, tool, input) {
			return true
		}
	}
	return false
}

func (c clipboard) tools() (tools [][]string) {
	switch {
	case c.getenv("SSH_CONNECTION") != "" || c.getenv("SSH_TTY") != "":
		return nil // this machine's clipboard is not the one in front of the user
	case runtime.GOOS == "darwin":
		return [][]string{{"env", "LC_ALL=en_US.UTF-8", "pbcopy"}} // it reads its input by the locale
	case runtime.GOOS == "windows" || c.getenv("WSL_DISTRO_NAME") != "":
		return [][]string{{"clip.exe"}}
	}
	if c.getenv("WAYLAND_DISPLAY") != "" {
		tools = append(tools, []string{"wl-copy"})
	}
	if c.getenv("DISPLAY") != "" {
		tools = append(tools, []string{"xclip", "-selection", "clipboard"}, []string{"xsel", "--clipboard", "--input"})
	}
	return tools
}

func feed(ctx context.Context, argv []string, input []byte) bool {
	ctx, cancel := context.WithTimeout(ctx, clipboardPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin = bytes.NewReader(input)
	return cmd.Run() == nil
}
