package sheet

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// maxCodeBytes is far beyond the 255 characters that Excel allows a number format.
const maxCodeBytes = 1024

// Formats shows numbers as a workbook's number formats display them.
type Formats struct {
	Date1904 bool
	Codes    map[int]string // the formats that are not built in, by id
	OfStyle  []int          // the format's id for each cell style

	builtIn map[int]string
	parsed  map[string][]section
	symbols *regexp.Regexp
}

// NewFormats knows only the built-in formats.
func NewFormats() *Formats {
	return &Formats{
		Codes: map[int]string{}, parsed: map[string][]section{}, symbols: regexp.MustCompile(symbolPattern),
		// The short date follows the reader's region, so 14 and 22 take the one that cannot be misread.
		builtIn: map[int]string{
			1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
			14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "yyyy-mm-dd hh:mm",
			18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "hh:mm", 21: "hh:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
			37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
			41: "#,##0;(#,##0);-", 42: "$#,##0;$(#,##0);$-", 43: "#,##0.00;(#,##0.00);-", 44: "$#,##0.00;$(#,##0.00);$-",
			48: "##0.0E+0",
		},
	}
}

// InStyle formats the number in a cell.
func (f *Formats) InStyle(value float64, style int) string {
	id := 0
	if style >= 0 && style < len(f.OfStyle) {
		id = f.OfStyle[style]
	}
	code := cmp.Or(f.Codes[id], f.builtIn[id])
	if code == "" && (id >= 27 && id <= 36 || id >= 50 && id <= 58 || id >= 71 && id <= 81) {
		code = regionalDate(value)
	}
	return f.ByCode(value, code)
}

// ByCode formats a number by a code such as "0.0%". It shows the number plainly if the code cannot.
func (f *Formats) ByCode(value float64, code string) string {
	if code == "" || len(code) > maxCodeBytes || math.IsNaN(value) || math.IsInf(value, 0) {
		return general(value)
	}
	if f.parsed[code] == nil {
		f.parsed[code] = parseCode(f.symbols.FindAllString(code, -1))
	}
	chosen, minus := choose(f.parsed[code], value)
	var text string
	switch size := math.Abs(value); {
	case len(chosen) == 0 && value != 0: // hidden on purpose
		return ""
	case !chosen.has(elapsed) && !chosen.has(datePart):
		text = showNumber(chosen, size)
	case size >= lastDay || chosen.index(digit) < chosen.index(point): // a time has digits only as decimals
	case value >= 0 || chosen.has(elapsed):
		text = showTime(chosen, size, f.Date1904)
	}
	if text = strings.TrimSpace(text); text == "" {
		return general(value)
	}
	if minus {
		return "-" + text
	}
	return text
}

// choose picks the section for a value, and says whether it lacks the value's sign.
func choose(sections []section, value float64) (chosen symbols, minus bool) {
	if sections[0].relation == "" && (len(sections) == 1 || sections[1].relation == "") {
		switch {
		case value < 0 && len(sections) > 1 && !sections[1].has(cellText):
			return sections[1].symbols, false
		case value == 0 && len(sections) > 2 && !sections[2].has(cellText):
			return sections[2].symbols, false
		}
		return sections[0].symbols, value < 0
	}
	for _, s := range sections {
		if s.relation == "" || strings.IndexByte(s.relation, "<=>"[1+cmp.Compare(value, s.limit)]) >= 0 {
			return s.symbols, value < 0 && !s.signed()
		}
	}
	return symbols{{kind: plainNumber}}, value < 0
}

// regionalDate stands in for the built-in dates and times of Asian editions, whose ids differ in meaning.
func regionalDate(value float64) string {
	switch {
	case value < 1:
		return "hh:mm:ss"
	case value == math.Floor(value):
		return "yyyy-mm-dd"
	}
	return "yyyy-mm-dd hh:mm:ss"
}

// general keeps Excel's 15 digits, beyond which lies the noise of binary fractions.
func general(value float64) string { return strconv.FormatFloat(value, 'G', 15, 64) }
