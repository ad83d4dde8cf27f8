package mcp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

const (
	maxMentionBytes = 2000
	// maxFound ends the search in a text that is all mentions.
	maxFound = 100
)

// Mention is a resource that a message names, as @SERVER:URI.
type Mention struct{ Server, URI string }

// CanMention reports whether SERVER:URI can be typed after an @.
func CanMention(text string) bool {
	return len(text) <= maxMentionBytes && !strings.ContainsFunc(text, func(r rune) bool {
		return r == '"' || unicode.IsControl(r)
	})
}

// Mentions finds each mention once. One with spaces is in double quotes. An address has a
// scheme and ends before the sentence's punctuation, unless it is listed just as it is written.
func Mentions(text string, servers []string, listed []ports.ResourceInfo) (found []Mention) {
	for at := 0; len(found) < maxFound; {
		next := strings.IndexByte(text[at:], '@')
		if next < 0 {
			break
		}
		previous, _ := utf8.DecodeLastRuneInString(text[:at+next])
		at += next + 1
		if previous < utf8.RuneSelf && !unicode.IsSpace(previous) && previous != '(' { // as in an e-mail address
			continue
		}
		mention, ok := mentionAt(text[at:min(at+maxMentionBytes, len(text))], servers, listed)
		if ok && !slices.Contains(found, mention) {
			found = append(found, mention)
		}
	}
	return found
}

func mentionAt(text string, servers []string, listed []ports.ResourceInfo) (Mention, bool) {
	text, quoted := strings.CutPrefix(text, `"`)
	i := slices.IndexFunc(servers, func(name string) bool {
		return len(text) > len(name) && strings.EqualFold(text[:len(name)+1], name+":")
	})
	if i < 0 {
		return Mention{}, false
	}
	server := servers[i]
	uri := text[len(server)+1:]
	if end := strings.IndexFunc(uri, func(r rune) bool {
		return r == '"' || r == '\n' || !quoted && (unicode.IsSpace(r) || r >= '\u3000' && unicode.IsPunct(r))
	}); end >= 0 {
		uri = uri[:end]
	}
	isListed := func(uri string) bool {
		mention := server + ":" + uri
		return slices.ContainsFunc(listed, func(resource ports.ResourceInfo) bool { return resource.Mention == mention })
	}
	if !quoted && !isListed(uri) {
		uri = strings.TrimRight(uri, ".,;:!?)")
	}
	return Mention{server, uri}, strings.Contains(uri, ":") || isListed(uri)
}

// Quote sets a server's words apart in a notice, which otherwise speaks with icode's voice.
func Quote(text string) string {
	return "> " + strings.NewReplacer(
		"\r\n", "\n> ", "\n", "\n> ", "\r", "\n> ", "system-reminder", "system reminder").Replace(text)
}
