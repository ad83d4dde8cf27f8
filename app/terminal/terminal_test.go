package terminal_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"icode/app/terminal"
	"icode/domain/termtext"
	"icode/ports"
)

func open(t testing.TB, size ports.TerminalSize, scrolled io.Writer) *terminal.Terminal {
	opened := terminal.New(size, scrolled, strings.Clone)
	t.Cleanup(opened.Close)
	return opened
}

func TestTheScreenIsWhatAPersonWouldSee(t *testing.T) {
	for output, want := range map[string][2]string{ // the rows that left it, and the screen
		"10%\r\x1b[Kdone":                    {"", "done"},
		"a\r\nb\r\nc\r\nd":                   {"a\n", "b\nc\nd"},
		"> a\r\n  b\x1b[H \x1b[2;1H>":        {"", "  a\n> b"},
		"\x1b[31m你好\x1b[0m é":                {"", "你好 é"},
		"0123456789ab":                       {"", "0123456789\nab"},
		"$ \x1b[?1049h\x1b[Hmenu":            {"", "menu"},
		"$ x\x1b[?1049hmenu\x1b[?1049l":      {"", "$ x"},
		"\x1b]0;title\a\x1b]52;c;eA==\atext": {"", "text"},
	} {
		var scrolled strings.Builder
		screen := open(t, ports.TerminalSize{Columns: 10, Rows: 3}, &scrolled)
		_, _ = io.WriteString(screen, output)
		screen.Close()
		if got := [2]string{scrolled.String(), screen.Screen()}; got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestNoOutputBreaksTheScreenOrSteersItsReader(t *testing.T) {
	pieces := strings.Fields("\x1b[ \x1b[ \x1b] \x1b \x1bP ? ; 0 5 9999 r s H L M P @ S T X b n c h l 69 你 \xff \x9b \a \b")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		screen := open(t, ports.TerminalSize{Columns: 10, Rows: 3}, io.Discard)
		for range 400 {
			_, _ = io.WriteString(screen, pieces[random.IntN(len(pieces))])
		}
		if text := screen.Screen(); termtext.Safe(text) != text {
			t.Fatalf("the screen is %q", text)
		}
		_, _ = io.WriteString(screen, "\x18\x1b\\\x1bcok")
		if text := screen.Screen(); text != "ok" {
			t.Fatalf("after a reset the screen is %q", text)
		}
	}
}

func BenchmarkScrolling(b *testing.B) {
	screen := open(b, ports.TerminalSize{Columns: 120, Rows: 30}, io.Discard)
	line := []byte("GET /api/items/44 200 8ms\r\n")
	for b.Loop() {
		_, _ = screen.Write(line)
	}
}
