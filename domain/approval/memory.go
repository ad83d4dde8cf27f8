package approval

import (
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// A change to the memory's files would get round the rule that makes an agent's write a
// proposal. So a person is asked in every mode, and neither a rule nor the judge can answer.
const changesMemory = "it may change icode's memory, which lasts beyond this session"

// mayChangeMemory is a quick test, which spares most calls a review where approval is bypassed.
func (p Policy) mayChangeMemory(effect ports.Effect) bool {
	switch effect.Kind {
	case ports.EffectWrite:
		return p.inMemory(effect.Target) || p.inMemory(p.resolve(effect.Target))
	case ports.EffectExec:
		command := strings.ToLower(effect.Target)
		return strings.Contains(command, ports.MemoryFolder) || effect.Dir != "" && p.inMemory(p.resolve(effect.Dir)) ||
			strings.Contains(command, strings.ToLower(filepath.Base(p.Home)))
	default:
		return false
	}
}

// inMemory reports whether a path is in the memory's folder, which may itself be a link.
func (p Policy) inMemory(path string) bool {
	folder, parts := filepath.Join(p.Home, ports.MemoryFolder), names(path)
	for i, part := range parts {
		parts[i] = plainName(part)
	}
	return p.Home != "" && (below(folder, "", parts) || below(p.resolve(folder), "", parts))
}

// namesMemory looks at a command's text, for the paths that are computed or stand in another language's code.
func (p Policy) namesMemory(command string) bool {
	command = strings.ToLower(command)
	home := []string{strings.ToLower(filepath.ToSlash(p.Home)), strings.ToLower(p.Home), ".chrys", "chrys_home"}
	return p.Home != "" && strings.Contains(command, ports.MemoryFolder) &&
		slices.ContainsFunc(home, func(name string) bool { return namesBeside(command, name) })
}

// namesBeside reports whether the memory's folder follows a name, with only punctuation between them.
func namesBeside(command, name string) bool {
	return slices.ContainsFunc(strings.Split(command, name)[1:], func(after string) bool {
		return strings.HasPrefix(strings.TrimLeft(after, `/\"'}]), +.`), ports.MemoryFolder)
	})
}

// ordersMemory reports whether words run `icode memory` for more than a look, as only the user may.
func ordersMemory(command string) bool {
	words := splitAt(command, " \t\r\n;&|()`\"',[]")
	for i := range len(words) - 2 {
		if !strings.Contains(ports.ProgramName(words[i]), "icode") || words[i+1] != "memory" {
			continue
		}
		changes := func(word string) bool {
			return isOneOf(word, "add edit forget import undo") || strings.HasPrefix(word, "--keep") ||
				strings.HasPrefix(word, "--discard")
		}
		if slices.ContainsFunc(words[i+2:], changes) {
			return true
		}
	}
	return false
}

// checkMemory notes a command that is not read-only and names the memory or runs in its folder.
func (r *review) checkMemory(effect ports.Effect) {
	if effect.Kind != ports.EffectExec || r.changes == "" {
		return
	}
	runsThere := effect.Dir != "" && r.inMemory(r.resolve(effect.Dir))
	if runsThere || r.namesMemory(effect.Target) || ordersMemory(effect.Target) {
		r.flagMemory()
	}
}

// flagMemory counts as sensitive too, so that no rule of plan mode's allows it.
func (r *review) flagMemory() {
	r.altersMemory = true
	r.flag(changesMemory)
}
