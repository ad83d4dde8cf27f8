package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// Redacted stands for a secret in text that is kept for good.
const Redacted = "[REDACTED_SECRET]"

// shape is how a kind of secret looks. The pattern's first group is the text before it.
type shape struct {
	// hints spare most texts the pattern: one of them, in lower case, is in every match.
	hints, pattern string
}

func shapes() []shape {
	const (
		names = `password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key`
		value = `(?:"[^"\n]+"|'[^'\n]+'|[^\s"'$<\[{][^\s"',;]*)`
		// After a colon, which prose has too, a value must hold more than letters.
		oddValue = `(?:"[^"\n]+"|'[^'\n]+'|[^\s"'$<\[{,;]*[0-9!@#%^&*+][^\s"',;]*)`
		hints    = "passw passphrase secret token _key -key apikey accesskey privatekey"
	)
	return slices.Concat([]shape{
		{"masked", `()` + regexp.QuoteMeta(maskStart) + `[^\]\n]+\]`},
		{"-----begin", `(?s)()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`},
	}, keyShapes(), []shape{
		{"bearer authorization", `(?i)(\bbearer\s+|authorization:\s*basic\s+)[\w.~+/-]{16,}=*`},
		{hints, `(?i)((?:` + names + `)(?:[_-]?key)?["']?[ \t]*=[ \t]*)` + value},
		{hints, `(?i)((?:` + names + `)(?:[_-]?key)?["']?:[ \t]*)` + oddValue},
	})
}

// keyShapes are the keys that a prefix gives away.
func keyShapes() []shape {
	return []shape{
		{"sk- k_live_ k_test_", `()\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,})`},
		{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-", `()\b(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,}`},
		{"xox npm_ hf_ pypi-", `()\b(?:xox[a-z]-[\w-]{10,}|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,})`},
		{"akia asia aiza", `()\b(?:A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35})`},
		{"eyj", `()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+`},
	}
}

// mayBeIn takes a text in lower case.
func (s shape) mayBeIn(lower string) bool {
	return slices.ContainsFunc(strings.Fields(s.hints), func(hint string) bool { return strings.Contains(lower, hint) })
}

// isKey reports whether a value holds a well-known kind of key, whatever its variable is called.
func isKey(value string) bool {
	lower := strings.ToLower(value)
	return slices.ContainsFunc(keyShapes(), func(s shape) bool {
		return s.mayBeIn(lower) && regexp.MustCompile(s.pattern).MatchString(value)
	})
}

// Redact replaces whatever looks like a secret, and each Mask.
func Redact(text string) string {
	if strings.Contains(text, schemeEnd) {
		text = Masker{}.Text(text)
	}
	lower := strings.ToLower(text)
	for _, s := range shapes() {
		if s.mayBeIn(lower) {
			text = regexp.MustCompile(s.pattern).ReplaceAllString(text, "${1}"+Redacted)
		}
	}
	return text
}
