package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ScriptBlock gives the TOML of a file's PEP 723 block, and the line that opens it. With no block that is 0.
func ScriptBlock(source string) (toml string, line int, err error) {
	lines := strings.Split(strings.TrimPrefix(source, "\uFEFF"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t\r")
	}
	const opening, closing = "# /// script", "# ///"
	first := slices.Index(lines, opening)
	if first < 0 {
		return "", 0, nil
	}
	var content []string
	end := -1 // the block closes at the last mark of its run of comments
	for _, text := range lines[first+1:] {
		if text != "#" && !strings.HasPrefix(text, "# ") {
			break
		}
		if text == closing {
			end = len(content)
		}
		content = append(content, strings.TrimPrefix(text[1:], " "))
	}
	switch {
	case end < 0:
		err = errors.New("the script block is not closed; end it with a line `# ///`")
	case slices.Contains(lines[first+1:], opening):
		err = errors.New("there are two script blocks; keep one")
	default:
		toml = strings.Join(content[:end], "\n")
	}
	return toml, first + 1, err
}

// Requirement is a value of requires-python. The zero value allows any version.
type Requirement []clause

type clause struct {
	operator string
	version  []int
	wildcard bool
}

// ParseRequirement reads comparisons with numeric versions, divided by commas.
func ParseRequirement(text string) (requirement Requirement, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		number := strings.TrimLeft(part, "~=!<>")
		c := clause{operator: strings.TrimSuffix(part, number)}
		number, c.wildcard = strings.CutSuffix(strings.TrimSpace(number), ".*")
		c.version = parseVersion(number)
		equality := c.operator == "==" || c.operator == "!="
		ordering := slices.Contains([]string{"<", "<=", ">", ">="}, c.operator) ||
			c.operator == "~=" && len(c.version) > 1
		if c.version == nil || !equality && (!ordering || c.wildcard) {
			return nil, fmt.Errorf("requires-python has %.40q; write comparisons such as >=3.10, <4 or ==3.12.*", part)
		}
		requirement = append(requirement, c)
	}
	return requirement, nil
}

// parseVersion gives nil for anything but numbers with dots between them.
func parseVersion(text string) (version []int) {
	for part := range strings.SplitSeq(text, ".") {
		number, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return nil
		}
		version = append(version, int(number))
	}
	return version
}

// Allows reports whether a version, such as 3.12.1, meets every clause.
func (r Requirement) Allows(version string) bool {
	have := parseVersion(version)
	return !slices.ContainsFunc(r, func(c clause) bool { return !c.allows(have) })
}

func (c clause) allows(have []int) bool {
	places := max(len(have), len(c.version))
	if c.wildcard {
		places = len(c.version)
	}
	order := compare(have, c.version, places)
	switch c.operator {
	case "~=":
		return order >= 0 && compare(have, c.version, len(c.version)-1) == 0
	case "!=":
		return order != 0
	}
	return strings.Contains(c.operator, [...]string{"<", "=", ">"}[order+1])
}

// compare looks at the first places of two versions, and takes a missing number for 0.
func compare(a, b []int, places int) int {
	a, b = slices.Concat(a, make([]int, places)), slices.Concat(b, make([]int, places))
	return cmp.Compare(slices.Compare(a[:places], b[:places]), 0)
}
