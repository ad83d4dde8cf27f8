package office

import (
	"slices"
	"strings"
	"unicode"
)

func isMonospaced(font string) bool {
	font = strings.ToLower(font)
	names := []string{"mono", "courier", "consol", "menlo", "monaco", "code", "typewriter"}
	return !strings.Contains(font, "monotype") && !strings.Contains(font, "unicode") &&
		slices.ContainsFunc(names, func(name string) bool { return strings.Contains(font, name) })
}

// The Symbol font, from 0x20 and from 0xA0 on.
const (
	symbolLow  = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolHigh = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
)

// asDrawn returns what a font shows for a text: in Symbol, the m of "5 mg" is a μ.
func asDrawn(font, text string) string {
	const privateUse = 0xF000 // where Word puts the codes of such fonts
	var glyphs map[rune]rune
	switch strings.ToLower(font) {
	case "symbol":
		glyphs = map[rune]rune{0xF2: '∫'}
		for start, row := range map[rune]string{0x20: symbolLow, 0xA0: symbolHigh} {
			for i, glyph := range []rune(row) {
				glyphs[start+rune(i)] = glyph
			}
		}
	case "wingdings":
		glyphs = map[rune]rune{
			' ': ' ', 'J': '☺', 'L': '☹', 'o': '☐', 'x': '☒', 0xA7: '▪', 0xA8: '☐', 0xDF: '←', 0xE0: '→', 0xE8: '→',
			0xFB: '✗', 0xFC: '✓', 0xFD: '☒', 0xFE: '☑',
		}
	default:
		return text
	}
	var out strings.Builder
	for _, char := range text {
		switch glyph, known := glyphs[char&^privateUse]; {
		case char > 0xFF && char&^0xFF != privateUse:
			out.WriteRune(char)
		case known:
			out.WriteRune(glyph)
		default:
			out.WriteString("[symbol]")
		}
	}
	return out.String()
}

// privateAsDrawn is asDrawn for a font that only serves the private codes in a text.
func privateAsDrawn(font, text string) string {
	var out strings.Builder
	for _, char := range text {
		if isPrivate(char) {
			out.WriteString(asDrawn(font, string(char)))
		} else {
			out.WriteRune(char)
		}
	}
	return out.String()
}

func isPrivate(char rune) bool { return unicode.Is(unicode.Co, char) }
