package office

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// formula spells an equation on one line, with the brackets that its layout stood for.
func formula(n *node) string {
	if n == nil {
		return ""
	}
	part := func(name string) string { return formula(n.at(name)) }
	limits := func() string { return scripted("_", part("sub")) + scripted("^", part("sup")) }
	switch n.name {
	case "t":
		return n.text
	case "del", "moveFrom":
		return ""
	case "f":
		if n.value("fPr", "type") == "noBar" {
			return part("num") + " atop " + part("den")
		}
		return grouped(part("num")) + "/" + grouped(part("den"))
	case "sSup", "sSub", "sSubSup":
		if isFunctionName(n.at("e")) {
			return part("e") + limits()
		}
		return grouped(part("e")) + limits()
	case "sPre":
		return "(" + limits() + " " + grouped(part("e")) + ")"
	case "rad":
		if degree := part("deg"); degree != "" {
			return "root(" + degree + ", " + part("e") + ")"
		}
		return "√" + grouped(part("e"))
	case "func":
		return part("fName") + bracketed(part("e"))
	case "nary":
		return cmp.Or(n.value("naryPr", "chr"), "∫") + limits() + " " + bracketed(part("e"))
	case "limLow":
		return part("e") + scripted("_", part("lim"))
	case "limUpp":
		return grouped(part("e")) + scripted("^", part("lim"))
	case "acc":
		return grouped(part("e")) + cmp.Or(n.value("accPr", "chr"), "\u0302")
	case "bar":
		if n.value("barPr", "pos") == "top" {
			return "overline" + bracketed(part("e"))
		}
		return "underline" + bracketed(part("e"))
	case "d":
		return delimiter(n, "begChr", "(") + listed(n, "e", delimiter(n, "sepChr", "|")) + delimiter(n, "endChr", ")")
	case "m":
		return "[" + listed(n, "mr", "; ") + "]"
	case "mr":
		return listed(n, "e", ", ")
	case "eqArr":
		return listed(n, "e", "; ")
	case "oMathPara":
		return listed(n, "oMath", "\n")
	case "phant":
		if show := n.at("phantPr", "show"); show != nil && !show.on() {
			return ""
		}
	}
	return sequence(n)
}

// sequence spells what stands side by side, so that no piece runs into its neighbour.
func sequence(n *node) string {
	const operators = "+-−±∓=≠≈<>≤≥→,;"
	var kinds, texts []string
	for _, child := range n.each() {
		if text := formula(child); text != "" {
			kinds, texts = append(kinds, child.name), append(texts, text)
		}
	}
	var out strings.Builder
	for i, text := range texts {
		touchesLeft := i > 0 && strings.TrimRight(texts[i-1], operators) == texts[i-1]
		touchesRight := i+1 < len(texts) && strings.TrimLeft(texts[i+1], operators+" ") == texts[i+1]
		switch kinds[i] {
		case "f":
			if touchesLeft || touchesRight {
				text = "(" + text + ")"
			}
		case "sSup", "sSub", "sSubSup", "rad", "limLow", "limUpp", "func", "nary":
			if touchesLeft && kinds[i-1] == "r" && runTogether(texts[i-1], text, kinds[i]) {
				text = " " + text
			}
			if touchesRight {
				text += " "
			}
		}
		out.WriteString(text)
	}
	return out.String()
}

// runTogether holds where a factor would become part of the name or number after it.
func runTogether(left, right, kind string) bool {
	const digits = "0123456789"
	return kind == "func" || strings.TrimRight(left, digits) != left && strings.TrimLeft(right, digits) != right
}

// isFunctionName tells the upright "sin" of sin² from a product of letters.
func isFunctionName(base *node) bool {
	runs := base.all("r")
	return len(runs) == 1 && runs[0].value("rPr", "sty") == "p" &&
		strings.Trim(runs[0].joined("t"), "abcdefghijklmnopqrstuvwxyz") == ""
}

func listed(n *node, name, separator string) string {
	var items []string
	for _, item := range n.all(name) {
		items = append(items, formula(item))
	}
	return strings.Join(items, separator)
}

// delimiter may be stated to be none, as on the right of a list of cases.
func delimiter(n *node, name, usual string) string {
	if stated := n.at("dPr", name); stated != nil {
		return stated.attr("val")
	}
	return usual
}

func scripted(sign, text string) string {
	if text == "" {
		return ""
	}
	return sign + grouped(text)
}

// grouped brackets what is more than one character or number.
func grouped(text string) string {
	if _, err := strconv.ParseUint(text, 10, 64); err == nil || utf8.RuneCountInString(text) <= 1 {
		return text
	}
	return bracketed(text)
}

// bracketed adds brackets unless one pair already holds the whole.
func bracketed(text string) string {
	depth := 0
	for i, char := range text {
		switch char {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 && i > 0 && i == len(text)-1 {
			return text
		} else if depth <= 0 {
			break
		}
	}
	return "(" + text + ")"
}
