package goal

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"icode/ports"
)

// maxAmount keeps every budget within an int, and its time within a Duration.
const maxAmount = math.MaxInt32

// CutWord splits off the first word of a text, and drops the space around both.
func CutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// Parse lays the options at the start of a text over a goal, and returns the rest. A lone -- ends them.
func Parse(text string, g ports.Goal) (_ ports.Goal, rest string, err error) {
	for {
		text = strings.TrimSpace(text)
		word, after := CutWord(text)
		switch {
		case word == "--":
			return g, after, nil
		case !strings.HasPrefix(word, "--"):
			return g, text, refuseLateOption(text)
		}
		name, _, joined := strings.Cut(word, "=")
		if joined {
			after = text[len(name)+1:]
		}
		var value string
		if value, text, err = cutValue(name, after); err != nil {
			return g, "", err
		}
		if g, err = withOption(g, name, value); err != nil {
			return g, "", err
		}
	}
}

// refuseLateOption keeps a check or a budget that follows the objective from passing for a part of it.
func refuseLateOption(objective string) error {
	words := strings.Fields(objective)
	for i, word := range words {
		name, _, joined := strings.Cut(word, "=")
		known := slices.Contains(strings.Fields("--check --max-rounds --turns --tokens --time --cost"), name)
		if known && (joined || i+1 < len(words)) {
			return invalid("%s stands inside the goal's text, where it has no effect. Put it ahead of the text. "+
				"If it is part of the text, put -- ahead of that.", name)
		}
	}
	return nil
}

// cutValue takes one word, or all up to the same quote where that ends a word.
func cutValue(name, text string) (value, rest string, err error) {
	if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") && !strings.HasPrefix(text, "`") {
		value, rest = CutWord(text)
		return value, rest, nil
	}
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] && (i+1 == len(text) || strings.ContainsRune(" \t\r\n", rune(text[i+1]))) {
			return text[1:i], text[i+1:], nil
		}
	}
	return "", "", invalid("The quote after %.40s is not closed.", name)
}

func withOption(g ports.Goal, name, value string) (ports.Goal, error) {
	var ok bool
	var wanted string
	switch name {
	case "--check":
		g.Check = ports.Check{Command: value}
		ok, wanted = strings.TrimSpace(value) != "", `a command, such as "go test ./..."`
	case "--max-rounds":
		rounds, err := strconv.Atoi(value)
		g.MaxRounds, ok, wanted = &rounds, err == nil && rounds >= 0, "a whole number"
	case "--turns":
		g.Budget.Turns, ok = count(value)
		wanted = "a whole number"
	case "--tokens":
		g.Budget.Tokens, ok = count(value)
		wanted = "a whole number, such as 500000, 500k or 2m"
	case "--time":
		d, err := time.ParseDuration(value)
		g.Budget.MS, ok = d.Milliseconds(), err == nil && (d == 0 || d >= time.Millisecond)
		wanted = "a time, such as 30m"
	case "--cost":
		cost, err := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
		g.Budget.Cost, ok, wanted = cost, err == nil && cost >= 0 && cost <= maxAmount, "US dollars, such as 2.50"
	default:
		return g, invalid("A goal has no option %.40s. It takes --check, --max-rounds, --turns, --tokens, "+
			"--time and --cost. Put -- ahead of a text that starts with dashes.", name)
	}
	if !ok {
		return g, invalid("%s takes %s, and not %.40q.", name, wanted, value)
	}
	return g, nil
}

func count(text string) (n int, ok bool) {
	scale := 1.0
	if number, found := strings.CutSuffix(strings.ToLower(text), "k"); found {
		text, scale = number, 1e3
	} else if number, found := strings.CutSuffix(strings.ToLower(text), "m"); found {
		text, scale = number, 1e6
	}
	value, err := strconv.ParseFloat(text, 64)
	whole := math.Round(value * scale)
	if err != nil || !(value >= 0 && whole <= maxAmount) || math.Abs(value*scale-whole) > 1e-6 {
		return 0, false
	}
	return int(whole), true
}

// Amount is a budget of one value in one of the goal tool's units. It reports false for what is no limit.
func Amount(value float64, unit string) (amounts ports.GoalAmounts, ok bool) {
	if !(value > 0 && value <= maxAmount) {
		return amounts, false
	}
	switch unit {
	case "turns":
		amounts.Turns = int(value)
	case "tokens":
		amounts.Tokens = int(value)
	default:
		scale := map[string]float64{"milliseconds": 1, "seconds": 1e3, "minutes": 60e3, "hours": 3600e3}[unit]
		amounts.MS = int64(min(value*scale, maxAmount))
	}
	return amounts, amounts != ports.GoalAmounts{}
}
