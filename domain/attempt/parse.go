package attempt

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"icode/ports"
)

// Parse reads what follows /try: options as icode try takes them, and then the task. Options
// may also follow a task that is in quotes.
func Parse(text string) (request ports.TryRequest, err error) {
	if text, err = parseOptions(text, &request); err != nil {
		return request, err
	}
	request.Task = strings.TrimSpace(text)
	if task, rest, quoted := cutWord(text); quoted && (rest == "" || strings.HasPrefix(rest, "-")) {
		request.Task = task
		if rest, err = parseOptions(rest, &request); err == nil && rest != "" {
			err = invalid("%.40q is neither an option nor a part of the quoted task.", rest)
		}
	}
	return request, err
}

func parseOptions(text string, request *ports.TryRequest) (rest string, err error) {
	for text = strings.TrimSpace(text); strings.HasPrefix(text, "-") && len(request.Models) <= Max; {
		end := endOfWord(text, func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
		name := text[:end]
		var value string
		value, text, _ = cutWord(strings.TrimPrefix(text[end:], "="))
		if err := setOption(request, name, value); err != nil {
			return "", err
		}
	}
	return text, nil
}

func setOption(request *ports.TryRequest, name, value string) error {
	count, notCount := strconv.Atoi(value)
	amount, _ := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
	switch {
	case !slices.Contains([]string{"-m", "--model", "-n", "--check", "--jobs", "--max-cost"}, name):
		return invalid("/try has no option %.40s. It takes -m, -n, --check, --jobs and --max-cost.", name)
	case strings.TrimSpace(value) == "":
		return invalid("%s needs a value. Put one with spaces in quotes.", name)
	case name == "-m" || name == "--model":
		request.Models = append(request.Models, value)
	case name == "--check":
		request.Check.Command = value
	case name == "--max-cost" && amount > 0:
		request.MaxCost = amount
	case name == "--max-cost" || notCount != nil || count < 1:
		return invalid("%s takes a number above 0, not %.40q.", name, value)
	case name == "-n":
		request.Each = count
	default:
		request.Jobs = count
	}
	return nil
}

func endOfWord(text string, ends func(rune) bool) int {
	if end := strings.IndexFunc(text, ends); end >= 0 {
		return end
	}
	return len(text)
}

// cutWord takes the first word, or what stands in the first pair of quotes.
func cutWord(text string) (word, rest string, quoted bool) {
	text = strings.TrimSpace(text)
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inside, opened := strings.CutPrefix(text, pair[0]); opened {
			if word, rest, quoted = strings.Cut(inside, pair[1]); !quoted {
				return "", text, false
			}
			return word, strings.TrimSpace(rest), true
		}
	}
	end := endOfWord(text, unicode.IsSpace)
	return text[:end], strings.TrimSpace(text[end:]), false
}
