package headless

import (
	"cmp"
	"strings"

	"icode/domain/termtext"
	"icode/ports"
)

// PrintTrusted says what trusting a directory has let in.
func PrintTrusted(p Printer, dir ports.TrustedDir) {
	if p.JSON {
		writeJSON(p.Out, dir)
		return
	}
	writeLine(p.Out, "Trusted "+termtext.SafeLine(dir.Dir))
	for _, place := range dir.Found {
		writeLine(p.Out, "  "+place)
	}
	if len(dir.Found) == 0 {
		writeLine(p.Out, "It holds nothing yet that needs trust.")
	}
}

// PrintRevoked says whether a directory had been trusted.
func PrintRevoked(p Printer, dir string, was bool) {
	switch {
	case p.JSON:
		writeJSON(p.Out, struct {
			Dir     string `json:"dir"`
			Revoked bool   `json:"revoked"`
		}{dir, was})
	case was:
		writeLine(p.Out, termtext.SafeLine(dir)+" is no longer trusted.")
	default:
		writeLine(p.Out, termtext.SafeLine(dir)+" was not trusted. Run `icode trust list` to see what is.")
	}
}

// PrintTrustedDirs lists the trusted directories.
func PrintTrustedDirs(p Printer, dirs []ports.TrustedDir) {
	if p.JSON {
		writeJSON(p.Out, struct {
			Trusted []ports.TrustedDir `json:"trusted"`
		}{dirs})
		return
	}
	if len(dirs) == 0 {
		writeLine(p.Out, "No directory is trusted. Run `icode trust` in one to trust it.")
		return
	}
	rows := [][]string{{"Directory", "Holds", "Needs trust again"}}
	for _, dir := range dirs {
		rows = append(rows, []string{dir.Dir, cmp.Or(strings.Join(dir.Found, ", "), "-"), cmp.Or(strings.Join(dir.Changed, ", "), "-")})
	}
	p.table(rows)
}
