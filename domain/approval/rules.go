package approval

import (
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// maxRuleBytes keeps rules short enough to be read before they are accepted.
const maxRuleBytes = 300

// need is one part of a call that takes approval.
type need struct {
	reason  string
	subject string // what a rule must cover; empty if none may
	rule    string // the rule to offer for it, if any
}

func exactly(subject, reason string) need {
	return need{reason: reason, subject: subject, rule: subject}
}

// covers reports whether a remembered rule allows a subject.
func covers(rule, subject string) bool {
	if prefix, ok := strings.CutSuffix(rule, " *"); ok {
		return !strings.HasSuffix(prefix, ":") && strings.HasPrefix(subject+" ", prefix+" ")
	}
	if folder, ok := strings.CutSuffix(rule, "/**"); ok {
		return strings.HasPrefix(subject, folder+"/")
	}
	return rule == subject
}

// settle asks about the needs that no rule covers.
func settle(needs []need, remembered []string, ask Verdict) Decision {
	var used, reasons, rules, subjects []string
	offer := true
	for _, n := range needs {
		covering := func(rule string) bool { return n.subject != "" && covers(rule, n.subject) }
		if i := slices.IndexFunc(remembered, covering); i >= 0 {
			used = appendNew(used, remembered[i])
			continue
		}
		// A name must not turn into a wildcard.
		offer = offer && isReadable(n.rule) && (n.rule != n.subject || !strings.HasSuffix(n.rule, "*"))
		reasons, rules, subjects = appendNew(reasons, n.reason), appendNew(rules, n.rule), appendNew(subjects, n.subject)
	}
	if len(reasons) == 0 {
		return Decision{Verdict: Allow, Reason: "you have allowed " + strings.Join(used, ", ")}
	}
	if !offer {
		rules = nil
	}
	if slices.Contains(subjects, "") {
		subjects = nil
	}
	reason := strings.Join(reasons[:min(len(reasons), 3)], "; ")
	return Decision{Verdict: ask, Reason: reason, Rules: rules, Subjects: subjects}
}

func isReadable(rule string) bool {
	return rule != "" && len(rule) <= maxRuleBytes && !strings.ContainsFunc(rule, unicode.IsControl)
}

// CheckRules refuses the rules that a person wrote for a call, unless they
// together cover its subjects and each is about one of them.
func CheckRules(rules, subjects []string) error {
	refuse := func(format string, args ...any) error { return ports.Errorf(ports.CodeInvalidInput, format, args...) }
	if len(subjects) == 0 {
		return refuse("No rule can allow this call. Allow it once, or decline it.")
	}
	for _, rule := range rules {
		if !isReadable(rule) {
			return refuse("A rule is one line of 1 to %d bytes.", maxRuleBytes)
		}
		if strings.HasSuffix(rule, "/**") && !strings.HasPrefix(rule, "write: ") {
			return refuse("Only a rule for writing can end in /**. End this one with a space and *.")
		}
		if !slices.ContainsFunc(subjects, func(subject string) bool { return covers(rule, subject) }) {
			return refuse("`%s` does not cover this call. Give `%s`, or its first words and then a space and *.",
				brief(rule), brief(subjects[0]))
		}
	}
	for _, subject := range subjects {
		if !slices.ContainsFunc(rules, func(rule string) bool { return covers(rule, subject) }) {
			return refuse("No rule covers `%s`. Add one on a line of its own.", brief(subject))
		}
	}
	return nil
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// spell writes words so that different ones never look the same.
func spell(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		special := func(c rune) bool {
			return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_./=:,+@%", c)
		}
		if quoted[i] = word; word == "" || strings.HasSuffix(word, ":") || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// wildcard matches text against a pattern with * and ?.
func wildcard(pattern, text string) bool {
	p, t := []rune(pattern), []rune(text)
	star, resume := -1, 0
	i := 0
	for j := 0; j < len(t); {
		switch {
		case i < len(p) && p[i] == '*':
			star, resume = i, j
			i++
		case i < len(p) && (p[i] == '?' || p[i] == t[j]):
			i, j = i+1, j+1
		case star < 0:
			return false
		default:
			resume++
			i, j = star+1, resume
		}
	}
	return strings.Trim(string(p[i:]), "*") == ""
}
