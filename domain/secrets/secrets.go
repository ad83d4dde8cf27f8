// Package secrets keeps credentials out of what programs are given and what they print.
package secrets

import (
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maskStart = "[masked by icode: "
	// shortest is the length below which a value is too likely to stand in ordinary text.
	shortest = 8
	// longestWord is the length up to which a value of only letters is taken for a word, such as "postgres".
	longestWord = 12
)

// Mask is what stands in for a secret. The label says what it was.
func Mask(label string) string {
	return maskStart + strings.NewReplacer("]", ")", "\n", " ", `"`, "'", `\`, "/").Replace(label) + "]"
}

// FindMask returns the first mask in a text, or "".
func FindMask(text string) string {
	if !strings.Contains(text, maskStart) {
		return ""
	}
	return regexp.MustCompile(regexp.QuoteMeta(maskStart) + `[^\]\n"]+\]`).FindString(text)
}

// Secret is a credential, and the name by which the user knows it.
type Secret struct{ Name, Value string }

// Masker knows what to mask. The zero value masks only the credentials in URLs.
type Masker struct {
	known []Secret
	// HidesChanges, if set, picks the files whose hunks are masked in diffs, by their path as printed.
	HidesChanges func(path string) bool
}

// NewMasker masks those values that can be told from ordinary text.
func NewMasker(secrets []Secret) Masker {
	var m Masker
	for _, secret := range secrets {
		for _, value := range spellings(secret) {
			if isDistinct(value) && !slices.ContainsFunc(m.known, func(s Secret) bool { return s.Value == value }) {
				m.known = append(m.known, Secret{secret.Name, value})
			}
		}
	}
	return m
}

// spellings lists the texts that would reveal a secret.
func spellings(secret Secret) (texts []string) {
	name, value := strings.ToUpper(secret.Name), strings.TrimSpace(secret.Value)
	address, err := url.Parse(value)
	isAddress := err == nil && address.Host != ""
	switch {
	case isAddress && address.User != nil:
		password, _ := address.User.Password()
		return []string{password}
	case isAddress && !strings.Contains(name, "WEBHOOK"), isPath(value), describes(name, value):
		return nil
	case strings.Contains(value, "\n"): // a private key, of which one line is too much
		isFrame := func(line string) bool { return strings.Contains(line, "-----") }
		return slices.DeleteFunc(strings.Split(strings.ReplaceAll(value, "\r", ""), "\n"), isFrame)
	}
	return []string{value, url.QueryEscape(value)}
}

// isPath is false for base64 that happens to start with a slash.
func isPath(value string) bool {
	return strings.IndexAny(value, `/\`) == 0 && !strings.ContainsAny(value, "+=") && strings.Count(value, "/") > 1 ||
		slices.ContainsFunc([]string{"./", "~/"}, func(start string) bool { return strings.HasPrefix(value, start) }) ||
		strings.Index(value, `:\`) == 1
}

// describes knows the variables that only say something about a secret or a desktop session.
func describes(name, value string) bool {
	const sessionKeyLength = 40
	const endings = "FILE PATH DIR SOCK ADDRESS HOST DOMAIN NAME USER TYPE MODE PROVIDER BACKEND " +
		"PREFIX HEADER ISSUER AUDIENCE ALGORITHM"
	last := name[strings.LastIndex(name, "_")+1:]
	return slices.Contains(strings.Fields(endings), last) ||
		strings.HasPrefix(name, "GIT_CONFIG_KEY_") ||
		(strings.Contains(name, "SESSION") && !strings.Contains(name, "SECRET") && len(value) < sessionKeyLength)
}

func isDistinct(value string) bool {
	isWord := len(value) <= longestWord && strings.TrimFunc(value, unicode.IsLower) == ""
	return len(value) >= shortest && !isWord
}

// Known masks only the known values, also where "…" cuts one short. That suits the
// content of files, in which a URL's password is mostly an example and must stay editable.
func (m Masker) Known(text string) string {
	const cut = "…"
	longestFirst := func(a, b Secret) int { return len(b.Value) - len(a.Value) }
	known := slices.SortedStableFunc(slices.Values(m.known), longestFirst)
	for _, secret := range known {
		text = strings.ReplaceAll(text, secret.Value, Mask(secret.Name))
	}
	if !strings.Contains(text, cut) {
		return text
	}
	for _, secret := range known {
		for n := len(secret.Value) - 1; n >= shortest; n-- {
			text = strings.ReplaceAll(text, secret.Value[:n]+cut, Mask(secret.Name)+cut)
			text = strings.ReplaceAll(text, cut+secret.Value[len(secret.Value)-n:], cut+Mask(secret.Name))
		}
	}
	return text
}

// Text masks a whole text.
func (m Masker) Text(text string) string {
	var out strings.Builder
	stream := m.Stream(&out)
	_, _ = io.WriteString(stream, text) // a stream never fails
	stream.Flush()
	return out.String()
}
