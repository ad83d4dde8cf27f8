package sheet

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// maxCodeBytes is above Excel's 255 characters. A long code costs excelize its length squared.
const maxCodeBytes = 1024

// Formats shows numbers as a workbook's number formats display them.
type Formats struct {
	Date1904 bool
	Codes    map[int]string // the formats that are not built in, by id
	OfStyle  []int          // the format's id for each cell style

	// scratch has one cell, in which excelize formats a number.
	scratch            *excelize.File
	known              map[formatKey]format
	elapsed, condition *regexp.Regexp
}

// formatKey is a built-in format's id, or another's code.
type formatKey struct {
	id   int
	code string
}

type format struct {
	style    int // in scratch
	duration bool
}

// NewFormats knows only the built-in formats.
func NewFormats() *Formats {
	return &Formats{
		Codes: map[int]string{}, known: map[formatKey]format{},
		elapsed:   regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`),
		condition: regexp.MustCompile(`\[([<>=]+) *([-+.\dEe]+)\]`),
	}
}

// InStyle formats the number in a cell.
func (f *Formats) InStyle(value float64, style int) string {
	id := 0
	if style >= 0 && style < len(f.OfStyle) {
		id = f.OfStyle[style]
	}
	switch {
	case f.Codes[id] != "":
		return f.ByCode(value, f.Codes[id])
	case id == 0:
		return general(value)
	case id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return f.ByCode(value, regionalDate(value))
	}
	return f.display(value, formatKey{id: id})
}

// ByCode formats a number by a code such as "0.0%".
func (f *Formats) ByCode(value float64, code string) string {
	if len(code) > maxCodeBytes {
		return general(value)
	}
	if strings.Contains(code, "[") {
		code = f.section(value, code)
	}
	if code == "" || strings.EqualFold(code, "General") {
		return general(value)
	}
	if strings.Contains(code, "General") { // beside which excelize drops a unit
		digits := "0"
		if _, fraction, found := strings.Cut(general(value), "."); found {
			digits += "." + strings.Repeat("0", len(fraction))
		}
		code = strings.ReplaceAll(code, "General", digits)
	}
	return f.display(value, formatKey{code: code})
}

// section picks the part of a code such as `[>=1000]0,"K";0` that applies, where excelize takes the first.
func (f *Formats) section(value float64, code string) string {
	if !f.condition.MatchString(code) {
		return code
	}
	for section := range strings.SplitSeq(code, ";") {
		test := f.condition.FindStringSubmatch(section)
		if test != nil {
			limit, _ := strconv.ParseFloat(test[2], 64)
			if relation := "<=>"[1+cmp.Compare(value, limit)]; strings.IndexByte(test[1], relation) < 0 {
				continue
			}
			section = strings.Replace(section, test[0], "", 1)
		}
		if value < 0 && strings.ContainsAny(section, "-(") { // it has a sign of its own
			return section + ";" + section
		}
		return section
	}
	return ""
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

func (f *Formats) display(value float64, key formatKey) string {
	const nudge, nudgedDigits = 1e-14, 12
	format := f.prepare(key)
	if format.duration && value < 0 { // hours owed, on a timesheet
		return "-" + f.display(-value, key)
	}
	text := f.inScratch(value, format)
	// Excel rounds 1.005 up as it is written, and excelize down as it is stored.
	endsInHalf := value != math.Trunc(value) && strings.HasSuffix(general(value), "5")
	if !endsInHalf || countDigits(text) > nudgedDigits {
		return text
	}
	if nudged := f.inScratch(value*(1+nudge), format); countDigits(nudged) <= nudgedDigits+1 {
		return nudged
	}
	return text
}

func countDigits(text string) (n int) {
	for _, char := range text {
		if unicode.IsDigit(char) {
			n++
		}
	}
	return n
}

// inScratch shows the number plainly if its format is unusable.
func (f *Formats) inScratch(value float64, format format) string {
	const sheet, cell = "Sheet1", "A1"
	// excelize would add the four years between the date systems to a duration too.
	system := &excelize.WorkbookPropsOptions{Date1904: new(f.Date1904 && !format.duration)}
	errSet := cmp.Or(f.scratch.SetWorkbookProps(system),
		f.scratch.SetCellDefault(sheet, cell, general(value)), f.scratch.SetCellStyle(sheet, cell, cell, format.style))
	text, errGet := f.scratch.GetCellValue(sheet, cell)
	if cmp.Or(errSet, errGet) != nil {
		return general(value)
	}
	return strings.TrimSpace(text)
}

func (f *Formats) prepare(key formatKey) format {
	const builtInDuration = 46
	if known, ok := f.known[key]; ok {
		return known
	}
	if f.scratch == nil {
		// The short date follows the reader's region, so take the one that cannot be misread.
		f.scratch = excelize.NewFile(excelize.Options{ShortDatePattern: "yyyy-mm-dd"})
	}
	style := excelize.Style{NumFmt: key.id}
	if key.code != "" {
		style.CustomNumFmt = &key.code
	}
	id, _ := f.scratch.NewStyle(&style) // the general style on failure
	f.known[key] = format{style: id, duration: key.id == builtInDuration || f.elapsed.MatchString(key.code)}
	return f.known[key]
}

// general keeps Excel's 15 digits, beyond which lies the noise of binary fractions.
func general(value float64) string { return strconv.FormatFloat(value, 'G', 15, 64) }
