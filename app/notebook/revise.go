package notebook

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// How deep in the file each of these stands.
const (
	listDepth = iota + 1
	cellDepth
	sourceDepth
)

// section is a cell of a changed text.
type section struct {
	number int // of the cell that it was, or 0
	kind   string
	lines  []string
}

// header reads "<cell 3 code>", or "<cell code>" for a new cell.
func header(line string) (s section, ok bool) {
	inside, opens := strings.CutPrefix(strings.TrimSuffix(line, "\r"), "<cell ")
	inside, closes := strings.CutSuffix(inside, ">")
	number, kind, numbered := strings.Cut(inside, " ")
	if !numbered {
		number, kind = "0", inside
	}
	n, err := strconv.Atoi(number)
	return section{number: n, kind: kind}, opens && closes && err == nil && n >= 0 && isType(kind)
}

func isHeader(line string) bool {
	_, ok := header(line)
	return ok
}

func split(sources string) (sections []section, err error) {
	for line := range strings.Lines(sources) {
		line = strings.TrimSuffix(line, "\n")
		switch s, ok := header(line); {
		case ok:
			sections = append(sections, s)
		case sections != nil:
			sections[len(sections)-1].lines = append(sections[len(sections)-1].lines, line)
		case line != "":
			return nil, errors.New("would have text before its first cell; start that with a line such as <cell code>")
		}
	}
	return sections, nil
}

// Revise returns the file whose Sources are these. A cell whose header is gone is deleted,
// and a header without a number starts a new one.
func (n *Notebook) Revise(sources string) (string, error) {
	sections, err := split(sources)
	if err != nil {
		return "", err
	}
	style, used := layoutOf(n.text), map[int]bool{}
	cells, digest := make([]string, len(sections)), sha256.Sum256([]byte(n.text))
	for i, s := range sections {
		source := strings.Join(s.lines, "\n")
		switch {
		case s.number == 0:
			cells[i] = n.newCell(style, s.kind, source, fmt.Appendf(nil, "%x %d", digest, i))
		case s.number > len(n.cells) || used[s.number] || n.cells[s.number-1].Type != s.kind:
			return "", fmt.Errorf("cannot have this <cell %d %s>; leave the headers of cells as they are, "+
				"and start a new cell with <cell %[2]s>, which has no number", s.number, s.kind)
		default:
			cells[i], used[s.number] = n.cells[s.number-1].withSource(style, source), true
		}
	}
	return n.text[:n.list.start] + relist(n.list.raw, cells, style, listDepth) + n.text[n.list.end():], nil
}

// relist gives an array other elements, and keeps what stands between and around them.
func relist(array string, elements []string, style layout, depth int) string {
	old := children(array)
	if len(old) == 0 || len(elements) == 0 {
		return style.wrap("[", elements, "]", depth)
	}
	var text strings.Builder
	text.WriteString(array[:old[0].start] + elements[0])
	for i := 1; i < len(elements); i++ {
		gap := "," + margin(array)
		if i < len(old) {
			gap = array[old[i-1].end():old[i].start]
		}
		text.WriteString(gap + elements[i])
	}
	return text.String() + array[old[len(old)-1].end():]
}

func (c cell) withSource(style layout, source string) string {
	if source == string(c.Source) {
		return c.raw
	}
	old, written := member(c.raw, "source"), quote(source)
	if strings.HasPrefix(old.raw, "[") {
		written = relist(old.raw, quoteLines(source, children(old.raw)), style, sourceDepth)
	}
	return c.raw[:old.start] + written + c.raw[old.end():]
}

// quoteLines keeps the escapes of the lines that were there before.
func quoteLines(source string, before []value) (quoted []string) {
	spelled := map[string]string{}
	for _, v := range before {
		var line string
		if json.Unmarshal([]byte(v.raw), &line) == nil {
			spelled[line] = v.raw
		}
	}
	for line := range strings.Lines(source) {
		if spelled[line] == "" {
			spelled[line] = quote(line)
		}
		quoted = append(quoted, spelled[line])
	}
	return quoted
}

// newCell makes the cell's id from the seed.
func (n *Notebook) newCell(style layout, kind, source string, seed []byte) string {
	members := []string{`"cell_type": ` + quote(kind)}
	if kind == "code" {
		members = append(members, `"execution_count": null`)
	}
	if n.hasIDs { // not random, so that the cell that is approved is the one that is written
		sum := sha256.Sum256(seed)
		members = append(members, fmt.Sprintf(`"id": "%x"`, sum[:4]))
	}
	members = append(members, `"metadata": {}`)
	if kind == "code" {
		members = append(members, `"outputs": []`)
	}
	members = append(members, `"source": `+style.wrap("[", quoteLines(source, nil), "]", sourceDepth))
	return style.wrap("{", members, "}", cellDepth)
}
