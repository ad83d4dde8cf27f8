package room

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

// Mentions lists the members that a text names with @, by id or name, in the order of the text.
// An @ inside a word, as in an address, names nobody.
func Mentions(r ports.Room, text string) (named []ports.RoomMember, everyone bool) {
	text = strings.ToLower(text)
	for i := range len(text) {
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		if text[i] != '@' || isInWord(before) {
			continue
		}
		member, found := longestMatch(r, text[i+1:])
		everyone = everyone || !found && startsWithWord(text[i+1:], "everyone")
		if found && !slices.Contains(named, member) {
			named = append(named, member)
		}
	}
	return named, everyone
}

// longestMatch tells "@Ada Two" from "@Ada". An id beats another member's equal name.
func longestMatch(r ports.Room, text string) (best ports.RoomMember, found bool) {
	longest := 0
	for _, member := range r.Members {
		if len(member.ID) >= longest && startsWithWord(text, member.ID) {
			best, longest = member, len(member.ID)
		}
		if name := strings.ToLower(member.Name); len(name) > longest && startsWithWord(text, name) {
			best, longest = member, len(name)
		}
	}
	return best, longest > 0
}

func startsWithWord(text, word string) bool {
	rest, found := strings.CutPrefix(text, word)
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, "-"))
	return found && !isInWord(next)
}

// isInWord is false for Chinese and Japanese, which put no space around a mention.
func isInWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	return !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_')
}
