package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// lastDay follows the year 9999, counted in days as a workbook counts them.
const lastDay = 2_958_466

// showTime formats a number of days as a date, a time or a duration, in English and the Gregorian calendar.
func showTime(code symbols, days float64, from1904 bool) string {
	const leapDayOf1900 = 60 // which Excel counts, though there was none
	start := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		start = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < leapDayOf1900 {
		start = start.AddDate(0, 0, 1)
	}
	unit := math.Pow10(3 - min(3, code.count(digit))) // the milliseconds in the last place shown
	total := int64(math.Round(days*24*60*60*1000/unit) * unit)
	at := time.UnixMilli(start.UnixMilli() + total).UTC()
	day := at.Day()
	if at.Year() < 1900 { // a time without a date is on the 0th of January
		at, day = at.AddDate(0, 0, 1), 0
	}
	decimals := fmt.Sprintf("%03d", total%1000)

	var text strings.Builder
	for i, s := range code {
		switch s.kind {
		case datePart:
			s.text = showDatePart(code, i, at, day)
		case elapsed:
			each := []int64{60 * 60 * 1000, 60 * 1000, 1000}[strings.IndexByte("hms", s.text[0])]
			s.text = fmt.Sprintf("%0*d", len(s.text), total/each)
		case halfDay:
			s.text = strings.Split(s.text, "/")[at.Hour()/12]
		case digit:
			s.text, decimals = decimals[:1], decimals[1:]+"0"
		default:
		}
		text.WriteString(s.text)
	}
	return text.String()
}

func showDatePart(code symbols, i int, at time.Time, day int) string {
	letter, width := code[i].text[0], len(code[i].text)
	number := func(n int) string { return fmt.Sprintf("%0*d", min(width, 2), n) }
	switch {
	case letter == 'g': // an era, which the full year makes needless
		return ""
	case letter == 'y' && width <= 2:
		return at.Format("06")
	case letter == 'y', letter == 'e', letter == 'b':
		return at.Format("2006")
	case letter == 'h' && code.has(halfDay):
		return number((at.Hour()+11)%12 + 1)
	case letter == 'h':
		return number(at.Hour())
	case letter == 's':
		return number(at.Second())
	case letter == 'm' && width <= 2 && meansMinutes(code, i):
		return number(at.Minute())
	case letter == 'm' && width <= 2:
		return number(int(at.Month()))
	case letter == 'm' && width == 3:
		return at.Format("Jan")
	case letter == 'm' && width == 5:
		return at.Format("Jan")[:1]
	case letter == 'm':
		return at.Format("January")
	case width <= 2:
		return number(day)
	case width == 3:
		return at.Format("Mon")
	}
	return at.Format("Monday")
}

// meansMinutes reports whether an m follows hours or precedes seconds. Otherwise it is a month.
func meansMinutes(code symbols, i int) bool {
	nearest := func(side symbols) byte {
		if n := min(side.index(datePart), side.index(elapsed)); n < len(side) {
			return side[n].text[0]
		}
		return 0
	}
	before := slices.Clone(code[:i])
	slices.Reverse(before)
	return nearest(before) == 'h' || nearest(code[i+1:]) == 's'
}
