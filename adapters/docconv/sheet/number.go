package sheet

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// showNumber formats a number that is not negative.
func showNumber(code symbols, value float64) string {
	if !code.has(digit) {
		var text strings.Builder
		for _, s := range code {
			if s.kind == plainNumber || s.kind == cellText {
				s.text = general(value)
			}
			text.WriteString(s.text)
		}
		return text.String()
	}
	if bar := code.index(slash); bar > 0 && bar < len(code)-1 && code[bar-1].kind == digit {
		if text, ok := showFraction(code[:bar], code[bar+1:], value); ok {
			return text
		}
	}
	// Excel rounds 1.005 up as it is written, not down as it is stored.
	exact, _ := new(big.Rat).SetString(general(value))
	mark := code.index(exponent)
	code, power := code[:mark], code[mark:]
	thousands, grouped := readCommas(code)
	exact = shift(exact, 2*code.count(percent)-3*thousands)
	if len(power) == 0 {
		return showDecimal(code, exact, grouped)
	}
	n := exponentFor(code, exact)
	sign := strings.Trim(power[0].text[1:], "-")
	if n < 0 {
		sign = "-"
	}
	return showDecimal(code, shift(exact, -n), grouped) + power[0].text[:1] + sign + fillWhole(power[1:], strconv.Itoa(max(n, -n)), false)
}

// readCommas tells those that divide by a thousand from those between digits.
func readCommas(code symbols) (thousands int, grouped bool) {
	run, afterDigit := 0, false
	for _, s := range code {
		switch {
		case s.kind == comma && afterDigit:
			run++
			continue
		case s.kind == digit:
			grouped = grouped || run > 0
		default:
			thousands += run
		}
		run, afterDigit = 0, s.kind == digit
	}
	return thousands + run, grouped
}

// shift multiplies by a power of ten.
func shift(value *big.Rat, places int) *big.Rat {
	factor, _ := new(big.Rat).SetString("1e" + strconv.Itoa(places))
	return factor.Mul(factor, value)
}

// exponentFor leaves one digit for each place before the point, or with # steps by as many, as engineers do.
func exponentFor(code symbols, value *big.Rat) int {
	if value.Sign() == 0 {
		return 0
	}
	whole := code[:code.index(point)]
	places, step := whole.count(digit), 1
	n := len(value.Num().String()) - len(value.Denom().String()) - 1 - places // too low, if anything
	if slices.Contains(whole, symbol{digit, "#"}) {
		step = places
		n -= (n%step + step) % step
	}
	for {
		digits, _, _ := strings.Cut(shift(value, -n).FloatString(code.count(digit)-places), ".")
		if len(strings.TrimLeft(digits, "0")) <= places {
			return n
		}
		n += step
	}
}

func showDecimal(code symbols, value *big.Rat, grouped bool) string {
	dot := code.index(point)
	before, after := code[:dot], code[dot:]
	whole, fraction, _ := strings.Cut(value.FloatString(after.count(digit)), ".")
	if !before.has(digit) {
		before = append(slices.Clone(before), symbol{digit, "#"})
	}
	text := fillWhole(before, whole, grouped)
	fraction = strings.TrimRight(fraction, "0")
	for _, s := range after {
		switch {
		case s.kind == digit && fraction != "":
			text, fraction = text+fraction[:1], fraction[1:]
		case s.kind == point && fraction == "" && !slices.Contains(after, symbol{digit, "0"}) && after.has(digit):
		case s.kind != comma && (s.kind != digit || s.text == "0"):
			text += s.text
		}
	}
	return text
}

// fillWhole puts digits in their places from the right. The first place takes all that are left.
func fillWhole(code symbols, digits string, grouped bool) string {
	digits = strings.TrimLeft(digits, "0")
	var backward []string
	placed, first := 0, code.index(digit)
	place := func(char string) {
		if grouped && placed > 0 && placed%3 == 0 {
			backward = append(backward, ",")
		}
		backward, placed = append(backward, char), placed+1
	}
	for i, s := range slices.Backward(code) {
		switch {
		case s.kind == digit && digits != "":
			for more := true; more; more = i == first && digits != "" {
				place(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		case s.kind == digit && s.text == "0":
			place("0")
		case s.kind != digit && s.kind != comma:
			backward = append(backward, s.text)
		}
	}
	slices.Reverse(backward)
	return strings.Join(backward, "")
}

// showFraction takes what stands before and after the bar of a code such as "# ?/?" or "?/16".
func showFraction(above, below symbols, value float64) (text string, ok bool) {
	const mostPlaces, largest = 7, 1e11 // so that a numerator fits its type
	start, written := len(above), ""
	for start > 0 && above[start-1].kind == digit {
		start--
	}
	for len(below) > 0 && len(below[0].text) == 1 && strings.Contains("#?0123456789", below[0].text) {
		written, below = written+below[0].text, below[1:]
	}
	if written == "" || len(written) > mostPlaces {
		return "", false
	}
	if value > largest {
		return general(value), true
	}
	bottom, _ := strconv.ParseInt(written, 10, 64)
	if bottom == 0 {
		bottom = denominator(value, math.Pow10(len(written)))
	}
	top := int64(math.Round(value * float64(bottom)))
	lead, whole, rest := above[:start], "", fillWhole(below, "", false)
	if lead.has(digit) {
		whole, top = strconv.FormatInt(top/bottom, 10), top%bottom
		if top == 0 {
			lead = slices.Clone(lead)
			lead[lead.index(digit)].text = "0"
			return strings.TrimRight(fillWhole(lead, whole, lead.has(comma)), " ") + rest, true
		}
	}
	return fillWhole(lead, whole, lead.has(comma)) + strconv.FormatInt(top, 10) + "/" + strconv.FormatInt(bottom, 10) + rest, true
}

// denominator is that of the last step below a limit in the value's continued fraction.
func denominator(value, limit float64) int64 {
	previous, current := 0.0, 1.0
	for rest := value - math.Floor(value); rest > 0; {
		term := math.Floor(1/rest + 1e-9)
		next := term*current + previous
		if next >= limit {
			break
		}
		previous, current, rest = current, next, 1/rest-term
	}
	return int64(current)
}
