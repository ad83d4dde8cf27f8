package ports

import "strings"

// Fenced is text as a block of Markdown code, in a fence that nothing in the text can close.
func Fenced(language, text string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + "\n" + fence
}
