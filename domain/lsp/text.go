package lsp

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"icode/ports"
)

// Lines splits a text as the protocol does, at "\n", "\r\n" and "\r". Each line keeps its ending.
func Lines(text string) (lines []string) {
	for {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			return append(lines, text)
		}
		if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
}

// Line is one of the lines without the space around it, or "" if there is none of that number.
func Line(lines []string, number int) string {
	if number < 0 || number >= len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[number])
}

// offset finds a UTF-16 column in a line. One past the end is the end.
func offset(line string, column int) int {
	line = strings.TrimRight(line, "\r\n")
	for at, char := range line {
		if column <= 0 {
			return at
		}
		column -= utf16.RuneLen(char)
	}
	return len(line)
}

// Apply makes a server's edits, which all refer to the text as it is.
func Apply(text string, edits []ports.TextEdit) (string, error) {
	lines := Lines(text)
	starts := make([]int, len(lines)+1)
	for i, line := range lines {
		starts[i+1] = starts[i] + len(line)
	}
	locate := func(at ports.TextPosition) int {
		if at.Line < 0 || at.Line >= len(lines) {
			return -1
		}
		return starts[at.Line] + offset(lines[at.Line], at.Character)
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b ports.TextEdit) int { return cmp.Compare(locate(a.Start), locate(b.Start)) })
	var result strings.Builder
	done := 0
	for _, edit := range slices.Compact(edits) {
		start, end := locate(edit.Start), locate(edit.End)
		if start < done || end < start {
			return "", errors.New("the server's edits do not fit the file")
		}
		result.WriteString(text[done:start] + edit.Text)
		done = end
	}
	return result.String() + text[done:], nil
}

// FindWord lists where a line holds a name as a whole word, from a UTF-16 column on.
func FindWord(line, word string, from int) (columns []int) {
	return columnsOf(line, wordOffsets(line, word, offset(line, from)))
}

// columnsOf turns rising offsets into UTF-16 columns.
func columnsOf(line string, offsets []int) (columns []int) {
	column, counted := 0, 0
	for _, at := range offsets {
		column, counted = column+len(utf16.Encode([]rune(line[counted:at]))), at
		columns = append(columns, column)
	}
	return columns
}

func wordOffsets(line, word string, from int) (offsets []int) {
	for at := from; word != ""; at += len(word) {
		found := strings.Index(line[at:], word)
		if found < 0 {
			break
		}
		at += found
		before, _ := utf8.DecodeLastRuneInString(line[:at])
		after, _ := utf8.DecodeRuneInString(line[at+len(word):])
		if !inName(before) && !inName(after) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

func inName(char rune) bool {
	return char == '_' || char == '$' || unicode.IsLetter(char) || unicode.IsDigit(char) || unicode.IsMark(char)
}

// IsName reports whether a text could be one identifier in some language.
func IsName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(char rune) bool {
		return !inName(char) && !strings.ContainsRune("#@-?!'", char)
	})
}

// Parts splits a name such as "(*Cart).Total", "shop::Cart" or "total()" into its words.
func Parts(name string) []string {
	var plain strings.Builder
	depth := 0
	for _, char := range strings.TrimPrefix(strings.TrimSpace(name), "(") {
		switch {
		case strings.ContainsRune("([<", char):
			depth++
		case strings.ContainsRune(")]>", char):
			depth = max(depth-1, 0)
		case depth == 0:
			plain.WriteRune(char)
		}
	}
	return strings.FieldsFunc(plain.String(), func(char rune) bool { return strings.ContainsRune(`.:/\* `, char) })
}

// Names reports whether the parts of a name fit a symbol. The first may be its file's or folder's name.
func Names(parts []string, symbol ports.Symbol) bool {
	own := Parts(symbol.Name)
	file := Parts(strings.TrimSuffix(symbol.Path, extension(symbol.Path)))
	for _, full := range [][]string{slices.Concat(file, own), slices.Concat(file[:max(len(file)-1, 0)], own)} {
		if len(own) > 0 && len(parts) <= len(full) && slices.Equal(full[len(full)-len(parts):], parts) {
			return true
		}
	}
	return false
}

// ComparePlaces orders places by file and position.
func ComparePlaces(a, b ports.CodePlace) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Character, b.Character))
}

// FindUses lists where a line holds the last part of a name, straight after the
// part before it. If there is no such place, loosely takes the last part alone.
func FindUses(line string, parts []string, loosely bool) []int {
	offsets := wordOffsets(line, parts[len(parts)-1], 0)
	if len(parts) == 1 {
		return columnsOf(line, offsets)
	}
	qualified := slices.DeleteFunc(slices.Clone(offsets), func(at int) bool {
		before := strings.TrimRight(line[:at], ".:->")
		rest, found := strings.CutSuffix(before, parts[len(parts)-2])
		last, _ := utf8.DecodeLastRuneInString(rest)
		return !found || inName(last)
	})
	if loosely && len(qualified) == 0 {
		return columnsOf(line, offsets)
	}
	return columnsOf(line, qualified)
}

// Fits reports whether a rename's edits can be meant for a text: each line that they change has the old name.
func Fits(text string, edits []ports.TextEdit, old string) bool {
	lines := Lines(text)
	return !slices.ContainsFunc(edits, func(e ports.TextEdit) bool {
		return e.Start.Line == e.End.Line && !strings.Contains(Line(lines, e.Start.Line), old)
	})
}
