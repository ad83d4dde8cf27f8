package importer

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"icode/domain/clip"
	"icode/ports"
)

// verdict is what another agent's rule says. One that is not understood counts as asked.
type verdict int

const (
	asked verdict = iota
	allowed
	denied
)

// rules is another agent's permission rules, as far as icode can say the same.
type rules struct {
	allowed                     []string // as they are saved
	deniedCommands, deniedPaths []string
	// held is the start of each rule that limits, and that icode cannot keep. No allowance may reach into one.
	held []string
	// unsaid is the rules that icode cannot say, as written.
	unsaid map[verdict][]string
}

const hostRule = "network: https://"

// command takes a pattern of words, in which * stands for anything.
func (r *rules) command(v verdict, pattern, written string) {
	// A saved rule spells any other character in quotes, and a word that ends in a colon too.
	pattern = strings.Join(strings.Fields(pattern), " ")
	start := strings.TrimSpace(strings.TrimSuffix(pattern, "*"))
	switch {
	case v == allowed && isPlain(start, "") && !strings.Contains(start+" ", ": "):
		if start != pattern {
			start += " *"
		}
		r.allowed = append(r.allowed, start)
	case v == denied && start != "" && isPlain(pattern, "~*?"):
		r.deniedCommands = append(r.deniedCommands, strings.TrimSuffix(pattern, " *"))
		if strings.Contains(start, "*") { // there it stands for many words, and in icode for one
			r.holdBack(pattern)
		}
	default:
		r.other(v, written)
		if v != allowed {
			r.holdBack(pattern)
		}
	}
}

// isPlain reports words that need no quotes, or have only these further marks.
func isPlain(words, marks string) bool {
	return words != "" && !strings.ContainsFunc(words, func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsNumber(char) && !strings.ContainsRune(" _./=:,+@%-"+marks, char)
	})
}

// denyPath takes a pattern whose only wildcards are * and ?. Any other would match nothing.
func (r *rules) denyPath(pattern, written string) {
	if pattern == "" || strings.ContainsAny(pattern, "[{!") {
		r.other(denied, written)
	} else {
		r.deniedPaths = append(r.deniedPaths, pattern)
	}
}

// host takes the name of a host to fetch from, or "" for all.
func (r *rules) host(v verdict, host, written string) {
	if v == allowed && regexp.MustCompile(`^[\w.-]+$`).MatchString(host) {
		r.allowed = append(r.allowed, hostRule+host)
		return
	}
	r.other(v, written)
	if v != allowed {
		r.holdBack(hostRule + host)
	}
}

func (r *rules) other(v verdict, written string) {
	if r.unsaid == nil {
		r.unsaid = map[verdict][]string{}
	}
	r.unsaid[v] = append(r.unsaid[v], written)
}

// holdBack keeps out the allowances that a pattern may overlap; for "" that is all.
func (r *rules) holdBack(pattern string) {
	if end := strings.IndexAny(pattern, `*?'"|&;<>$`); end >= 0 {
		pattern = pattern[:end]
	}
	r.held = append(r.held, pattern)
}

// isHeld reports whether an allowance overlaps one of the held starts, which are sorted.
func isHeld(allowance string, held []string) bool {
	start, open := strings.CutSuffix(allowance, "*")
	if next, _ := slices.BinarySearch(held, start); open && next < len(held) && strings.HasPrefix(held[next], start) {
		return true
	}
	words := start + " "
	for end := range len(words) + 1 {
		if _, found := slices.BinarySearch(held, words[:end]); found {
			return true
		}
	}
	return false
}

// fresh leaves out repeats, and counts and leaves out what icode has.
func (p *planner) fresh(found, present []string) (fresh []string) {
	seen, present := map[string]bool{}, slices.Sorted(slices.Values(present))
	for _, item := range found {
		_, isPresent := slices.BinarySearch(present, item)
		switch {
		case seen[item]:
		case isPresent:
			p.plan.Present++
		default:
			fresh = append(fresh, item)
		}
		seen[item] = true
	}
	return fresh
}

func (p *planner) denials() {
	found, settings := p.found.rules, p.Config.Settings()
	for _, kind := range []struct {
		what  string
		key   ports.ListKey
		found []string
	}{
		{"commands to deny", ports.DenyCommands, found.deniedCommands},
		{"paths to deny", ports.DenyPaths, found.deniedPaths},
	} {
		fresh := p.fresh(kind.found, settings.List(kind.key))
		p.step(kind.what, everywhere, fresh, func(ctx context.Context) error {
			return p.Settings.Append(ctx, kind.key, fresh)
		})
	}
	for _, rule := range found.unsaid[denied] {
		p.leave("the deny rule %s: icode has no rule like it, so that is not denied", rule)
	}
	for _, rule := range found.unsaid[asked] {
		p.leave("the ask rule %s: icode asks by its own rules", rule)
	}
}

func (p *planner) allowances(ctx context.Context) error {
	project := p.Config.Project.ID
	saved, err := p.Approval.Saved.Rules(ctx, project)
	if err != nil {
		return err
	}
	var safe, held []string
	starts := slices.Sorted(slices.Values(p.found.rules.held))
	for _, rule := range p.fresh(p.found.rules.allowed, saved) {
		if isHeld(rule, starts) {
			held = append(held, rule)
		} else {
			safe = append(safe, rule)
		}
	}
	p.step("rules for what runs unasked", "in "+project, safe, func(ctx context.Context) error {
		return p.Approval.Saved.Add(ctx, project, safe)
	})
	p.leaveAllowances(held, "that would also allow what another rule limits")
	p.leaveAllowances(p.found.rules.unsaid[allowed], "that icode has no rule like")
	return nil
}

// leaveAllowances names a few, since people have hundreds, and losing one costs only a question.
func (p *planner) leaveAllowances(all []string, why string) {
	const named, chars = 5, 60
	var names []string
	for _, rule := range all[:min(len(all), named)] {
		names = append(names, clip.Line(p.redact(p.Masker.Text(rule)), chars))
	}
	if len(all) > named {
		names = append(names, fmt.Sprintf("and %d more", len(all)-named))
	}
	if len(all) > 0 {
		p.leave("%s %s: %s", ports.Counted(len(all), "allow rule"), why, strings.Join(names, ", "))
	}
}
