package models

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// version is a major and a minor number.
type version [2]int

// newest is the version of an id that has none, which is an alias such as gemini-flash-latest.
func newest() version { return version{100, 0} }

func (v version) compare(other version) int { return slices.Compare(v[:], other[:]) }

// name is a model's id without what gateways and snapshots add to it, so that
// anthropic/claude-opus-4.5 and us.anthropic.claude-opus-4-5-20251101-v1:0 are the same.
type name struct {
	words   []string
	version version
}

func parseName(id string) name {
	id = strings.ToLower(id[strings.LastIndex(id, "/")+1:])
	if end := strings.IndexAny(id, ":@["); end >= 0 {
		id = id[:end]
	}
	var n name
	var numbers []int
	for _, token := range tokens(strings.TrimSuffix(id, "-v1")) {
		number, err := strconv.Atoi(token)
		if err != nil {
			n.words = append(n.words, token)
		} else if len(token) > 2 || len(token) == 2 && token[0] == '0' {
			break // a date
		} else {
			numbers = append(numbers, number)
		}
	}
	switch {
	case len(numbers) == 0:
		n.version = newest()
	case numbers[0] >= 20: // Azure writes 3.5 as 35
		n.version = version{numbers[0] / 10, numbers[0] % 10}
	default:
		copy(n.version[:], numbers)
	}
	return n
}

// tokens splits an id into words and numbers. A size such as 120b stays one word.
func tokens(id string) (found []string) {
	const digits = "0123456789"
	for _, part := range strings.FieldsFunc(id, func(c rune) bool { return strings.ContainsRune("-._ ~", c) }) {
		for part != "" {
			end := len(part) - len(strings.TrimLeft(part, digits))
			if part[end:] == "b" {
				end = len(part)
			}
			if end = cmp.Or(end, strings.IndexAny(part, digits)); end < 0 {
				end = len(part)
			}
			found, part = append(found, part[:end]), part[end:]
		}
	}
	return found
}

// in returns the name from its family's words on, if it has them.
func (n name) in(f family) (name, bool) {
	start := strings.Fields(f.name)
	for i := range len(n.words) - len(start) + 1 {
		if slices.Equal(n.words[i:i+len(start)], start) {
			return name{n.words[i:], n.version}, true
		}
	}
	return name{}, false
}

func (n name) same(other name) bool {
	return n.version == other.version && slices.Equal(n.words, other.words)
}

// likeness counts the words that two names share, less those that the other adds.
func (n name) likeness(other name) (score int) {
	for _, word := range other.words {
		if slices.Contains(n.words, word) {
			score += 2
		} else {
			score--
		}
	}
	return score
}
