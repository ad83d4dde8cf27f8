package sheet

import (
	"slices"
	"strconv"
	"strings"
)

// symbolPattern cuts a number format's code into its symbols.
const symbolPattern = `(?is)"[^"]*"?|\[[^\]]*\]?|[\\_*].|General|G/通用格式|G/標準|AM/PM|A/P|上午/下午|E[+-]|y+|m+|d+|h+|s+|e+|g+|bb+|aaa+|.`

type symbolKind int

const (
	literal symbolKind = iota
	digit              // 0, # or ?
	point
	comma
	percent
	exponent
	slash
	plainNumber
	cellText
	datePart // in lower case, such as "yyyy"
	elapsed  // "h", "mm" and the like, without their brackets
	halfDay  // AM/PM
)

type symbol struct {
	kind symbolKind
	text string
}

type symbols []symbol

// index finds the first symbol of a kind, or else the end.
func (s symbols) index(kind symbolKind) int {
	if i := slices.IndexFunc(s, func(one symbol) bool { return one.kind == kind }); i >= 0 {
		return i
	}
	return len(s)
}

func (s symbols) has(kind symbolKind) bool { return s.index(kind) < len(s) }

func (s symbols) count(kind symbolKind) (n int) {
	for _, one := range s {
		if one.kind == kind {
			n++
		}
	}
	return n
}

// signed reports whether the symbols show that a number is negative.
func (s symbols) signed() bool {
	return slices.ContainsFunc(s, func(one symbol) bool { return one.kind == literal && strings.ContainsAny(one.text, "-(") })
}

// section is a code's part between semicolons, perhaps with a condition such as [>=1000].
type section struct {
	symbols
	relation string
	limit    float64
}

func parseCode(pieces []string) []section {
	sections := []section{{}}
	for _, piece := range pieces {
		last := &sections[len(sections)-1]
		switch piece[0] {
		case ';':
			sections = append(sections, section{})
		case '[':
			last.addBracket(strings.Trim(piece, "[]"))
		default:
			last.symbols = append(last.symbols, readSymbol(piece))
		}
	}
	return sections
}

// addBracket passes over colours, languages and numeral systems.
func (s *section) addBracket(inside string) {
	lower, limit := strings.ToLower(inside), strings.TrimLeft(inside, "<=>")
	switch {
	case strings.HasPrefix(inside, "$"):
		currency, _, _ := strings.Cut(inside[1:], "-")
		s.symbols = append(s.symbols, symbol{literal, currency})
	case limit != inside:
		s.relation = strings.TrimSuffix(inside, limit)
		s.limit, _ = strconv.ParseFloat(strings.TrimSpace(limit), 64)
	case lower != "" && strings.Trim(lower, "hms") == "":
		s.symbols = append(s.symbols, symbol{elapsed, lower})
	}
}

func readSymbol(piece string) symbol {
	lower := strings.ToLower(piece)
	switch lower {
	case "0", "#", "?":
		return symbol{digit, piece}
	case ".":
		return symbol{point, piece}
	case ",":
		return symbol{comma, piece}
	case "%":
		return symbol{percent, piece}
	case "/":
		return symbol{slash, piece}
	case "@":
		return symbol{cellText, ""}
	case "e+", "e-":
		return symbol{exponent, piece}
	case "general", "g/通用格式", "g/標準":
		return symbol{plainNumber, ""}
	case "am/pm", "a/p", "上午/下午":
		return symbol{halfDay, piece}
	case "a", "b":
		return symbol{literal, piece}
	}
	switch lower[0] {
	case '"':
		return symbol{literal, strings.Trim(piece, `"`)}
	case '\\':
		return symbol{literal, piece[1:]}
	case '_': // a blank as wide as the next character
		return symbol{literal, " "}
	case '*': // fills the cell with the next character
		return symbol{literal, ""}
	case 'y', 'm', 'd', 'h', 's', 'e', 'g', 'b', 'a':
		return symbol{datePart, lower}
	}
	return symbol{literal, piece}
}
