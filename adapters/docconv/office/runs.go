package office

import (
	"cmp"
	"strconv"
	"strings"
)

// runs reads the text of one Word paragraph.
type runs struct {
	*docx
	paragraph *node
	content   spans
	// instruction is that of the field being read, whose result is a link if it says so.
	instruction string
}

func (d *docx) inline(p *node) spans {
	r := runs{docx: d, paragraph: p}
	r.collect(p, look{}, "")
	return r.content
}

func (r *runs) collect(parent *node, l look, font string) {
	for _, n := range parent.each() {
		switch n.name {
		case "pPr", "rPr", "sdtPr", "rt":
		case "del", "moveFrom":
			r.tracked = true
		case "ins", "moveTo":
			r.tracked = true
			r.collect(n, l, font)
		case "r":
			r.run(n, l.url)
		case "hyperlink":
			r.collect(n, look{url: withPlace(r.part.target(n.attr("r:id")), n.attr("anchor"))}, font)
		case "fldSimple":
			r.collect(n, look{url: cmp.Or(fieldLink(n.attr("instr")), l.url)}, font)
		case "instrText":
			r.instruction += n.text
		case "fldChar":
			r.content.add(look{}, formField(n.at("ffData")))
			if n.attr("fldCharType") == "end" {
				r.instruction = ""
			}
		case "t":
			r.content.add(l, asDrawn(font, n.text))
		case "sym":
			r.content.add(l, symbol(n))
		case "tab", "ptab":
			r.content.add(l, "\t")
		case "br", "cr":
			r.content.add(look{}, "\n")
		case "noBreakHyphen":
			r.content.add(l, "-")
		case "footnoteReference", "endnoteReference", "commentReference":
			label := noteLabel(strings.TrimSuffix(n.name, "Reference"), n)
			r.content.add(look{mono: r.content.isCode()}, label)
		case "drawing", "pict", "object":
			r.content.add(look{}, r.part.pictures(r.w, n)+n.first("textpath").attr("string"))
			r.floating = append(r.floating, n)
		case "oMath", "oMathPara":
			r.content.add(look{}, formula(n))
		default:
			r.collect(n, l, font)
		}
	}
}

func (r *runs) run(run *node, url string) {
	own := run.at("rPr")
	inherited := func(name string) *node { return r.styles.runProperty(run, r.paragraph, name) }
	if inherited("vanish").on() {
		r.hidden = r.hidden || run.joined("t") != ""
		return
	}
	font := inherited("rFonts").attr("ascii")
	r.collect(run, look{
		bold: own.at("b").on(), italic: own.at("i").on(), struck: inherited("strike").on() || inherited("dstrike").on(),
		mono: isMonospaced(font), script: scriptOf(inherited("vertAlign").attr("val")),
		url: cmp.Or(url, fieldLink(r.instruction)),
	}, font)
}

func symbol(n *node) string {
	code, _ := strconv.ParseUint(n.attr("char"), 16, 16)
	if text := asDrawn(n.attr("font"), string(rune(code))); code != 0 && !strings.ContainsFunc(text, isPrivate) {
		return text
	}
	return "[symbol]"
}

// fieldLink is the address in an instruction such as HYPERLINK "https://example.com".
func fieldLink(instruction string) string {
	rest, found := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK")
	if address, quoted := strings.CutPrefix(strings.TrimSpace(rest), `"`); found && quoted {
		address, _, _ = strings.Cut(address, `"`)
		return address
	}
	return ""
}

// formField is the state of a check box or a drop-down list, which is not in their text.
func formField(data *node) string {
	if box := data.at("checkBox"); box != nil {
		if cmp.Or(box.at("checked"), box.at("default")).on() {
			return "☒"
		}
		return "☐"
	}
	list := data.at("ddList")
	entries, chosen := list.all("listEntry"), cmp.Or(list.at("result"), list.at("default")).number("val", 0)
	if chosen >= 0 && chosen < len(entries) {
		return entries[chosen].attr("val")
	}
	return ""
}
