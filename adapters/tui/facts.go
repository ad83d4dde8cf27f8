package tui

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/gdamore/tcell/v2"

	"icode/ports"
)

// Facts says what the chat would make of the terminal, and writes nothing to it.
func Facts(getenv func(string) string, attached bool) ports.TerminalFacts {
	if runtime.GOOS == "windows" {
		return ports.TerminalFacts{Attached: attached, Name: "The console", Usable: true, Colours: 256, UTF8: true}
	}
	facts := ports.TerminalFacts{
		Attached: attached, Name: getenv("TERM"), NoColour: getenv("NO_COLOR") != "",
		Locale: cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")),
	}
	// As tcell has it, a locale that names no character set is UTF-8, except for the two below.
	_, charset, named := strings.Cut(strings.ToLower(facts.Locale), ".")
	facts.UTF8 = facts.Locale != "C" && facts.Locale != "POSIX" &&
		(!named || strings.HasPrefix(strings.ReplaceAll(charset, "-", ""), "utf8"))
	if attached && facts.Name != "dumb" {
		if info, err := tcell.LookupTerminfo(facts.Name); err == nil {
			facts.Usable, facts.Colours = true, info.Colors
			if info.SetFgRGB != "" {
				facts.Colours = 1 << 24
			}
		}
	}
	return facts
}
