package office

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	bullet = "-"
	// levels is how deep Word's headings and lists go.
	levels = 9
	// maxAncestors ends a chain of styles that loops.
	maxAncestors = 16
)

// styles holds a document's styles by id.
type styles map[string]*node

func readStyles(root *node) styles {
	s := styles{}
	for _, style := range root.all("style") {
		s[style.attr("styleId")] = style
	}
	return s
}

// format is a paragraph's role.
type format struct {
	heading int    // from 1, or 0 for none
	list    string // the id of its numbering
	depth   int
	indent  int // in twentieths of a point
}

// format takes each property from the paragraph, or else from the nearest style that has it.
func (s styles) format(paragraph *node) format {
	var outline, list, depth, indent string
	holder, parent := paragraph, paragraph.value("pPr", "pStyle")
	for i := 0; holder != nil && i < maxAncestors; i++ {
		outline = cmp.Or(outline, outlineOfName(holder.value("name")), holder.value("pPr", "outlineLvl"))
		list = cmp.Or(list, holder.value("pPr", "numPr", "numId"))
		depth = cmp.Or(depth, holder.value("pPr", "numPr", "ilvl"))
		margin := holder.at("pPr", "ind")
		indent = cmp.Or(indent, margin.attr("left"), margin.attr("start"))
		holder = s[parent]
		parent = holder.value("basedOn")
	}
	f := format{list: list}
	left, _ := strconv.Atoi(indent) // none is 0
	f.indent = left + paragraph.at("pPr", "ind").number("firstLine", 0)
	if level, err := strconv.Atoi(outline); err == nil && level < levels {
		f.heading = level + 1
	}
	if level, err := strconv.Atoi(depth); err == nil {
		f.depth = min(max(level, 0), levels-1)
	}
	return f
}

// runProperty takes a property from a run, or else from its style or its paragraph's.
func (s styles) runProperty(run, paragraph *node, name string) *node {
	states := func(property *node) bool { // fonts may be given for other scripts alone
		latin := cmp.Or(property.attr("ascii"), property.attr("asciiTheme"))
		return property != nil && (name != "rFonts" || latin != "")
	}
	if own := run.at("rPr", name); states(own) {
		return own
	}
	for _, id := range []string{run.value("rPr", "rStyle"), paragraph.value("pPr", "pStyle")} {
		for i := 0; s[id] != nil && i < maxAncestors; i, id = i+1, s[id].value("basedOn") {
			if inherited := s[id].at("rPr", name); states(inherited) {
				return inherited
			}
		}
	}
	return nil
}

// outlineOfName knows the built-in styles, whose names are English in every language of Word.
func outlineOfName(name string) string {
	name = strings.ToLower(name)
	if name == "title" {
		return "0"
	}
	if level, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil && strings.HasPrefix(name, "heading ") {
		return strconv.Itoa(level - 1)
	}
	return ""
}

// lists numbers paragraphs as Word does, since text refers to those numbers.
type lists struct {
	instances map[string]*node
	shapes    map[string]*node
	counts    map[string]*[levels]int // items so far, by shape or by an instance that restarts
}

func readLists(root *node) *lists {
	l := &lists{instances: map[string]*node{}, shapes: map[string]*node{}, counts: map[string]*[levels]int{}}
	for _, instance := range root.all("num") {
		l.instances[instance.attr("numId")] = instance
	}
	for _, shape := range root.all("abstractNum") {
		l.shapes[shape.attr("abstractNumId")] = shape
	}
	return l
}

// next returns the marker of a list's next item, or nothing if it has none.
func (l *lists) next(id string, depth int) string {
	instance := l.instances[id]
	if instance == nil {
		return ""
	}
	key := instance.value("abstractNumId")
	shape := l.shapes[key]
	if instance.first("startOverride") != nil {
		key = "instance " + id
	}
	if l.counts[key] == nil {
		l.counts[key] = new([levels]int)
	}
	counts := l.counts[key]
	counts[depth]++
	clear(counts[depth+1:])

	own, _ := levelOf(instance, shape, depth)
	if own == nil || own.value("numFmt") == "bullet" {
		return bullet
	}
	marker := own.value("lvlText")
	for i := range depth + 1 {
		level, start := levelOf(instance, shape, i)
		style := level.value("numFmt")
		if own.at("isLgl").on() { // section 2.1 of Article II
			style = "decimal"
		}
		marker = strings.ReplaceAll(marker, fmt.Sprint("%", i+1), numeral(style, start+max(counts[i], 1)-1))
	}
	return strings.TrimSpace(marker)
}

func levelOf(instance, shape *node, depth int) (level *node, start int) {
	pick := func(candidates []*node) *node {
		for _, candidate := range candidates {
			if candidate.number("ilvl", 0) == depth {
				return candidate
			}
		}
		return nil
	}
	override := pick(instance.all("lvlOverride"))
	level = cmp.Or(override.at("lvl"), pick(shape.all("lvl")))
	return level, cmp.Or(override.at("startOverride"), level.at("start")).number("val", 1)
}

func numeral(style string, n int) string {
	switch {
	case style == "none":
		return ""
	case n < 1 || n > 3999:
	case style == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case style == "lowerLetter":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case style == "upperLetter":
		return strings.ToUpper(numeral("lowerLetter", n))
	case style == "lowerRoman":
		return strings.ToLower(numeral("upperRoman", n))
	case style == "upperRoman":
		digit := func(d int, one, five, ten string) string {
			return [...]string{"", one, one + one, one + one + one, one + five, five, five + one, five + one + one, five + one + one + one, one + ten}[d%10]
		}
		return strings.Repeat("M", n/1000) + digit(n/100, "C", "D", "M") + digit(n/10, "X", "L", "C") + digit(n, "I", "V", "X")
	}
	return strconv.Itoa(n)
}
