package office

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"icode/adapters/docconv/markup"
)

// Slides writes a PPTX file and returns the number of its slides.
func Slides(archive *Archive, w *markup.Writer) (int, error) {
	main := archive.part(archive.Main())
	list := main.root.at("sldIdLst").each()
	authors := map[string]string{}
	for _, author := range append(main.related("commentAuthors").root.each(), main.related("authors").root.each()...) {
		authors[author.attr("id")] = author.attr("name")
	}
	seen := map[string]bool{}
	for i, entry := range list {
		s := slide{w: w, part: archive.part(main.target(entry.attr("r:id")))}
		s.write(i + 1)
		s.comments(s.related("comments").root, authors)
		s.backdrop(seen)
	}
	return len(list), archive.err
}

type slide struct {
	w *markup.Writer
	part
}

func (s slide) write(number int) {
	heading := fmt.Sprint("Slide ", number)
	if shown := s.root.attr("show"); shown != "" && !isTrue(shown) {
		heading += " (hidden)"
	}
	shapes := s.root.all("sp", "pic", "graphicFrame")
	if i := slices.IndexFunc(shapes, func(shape *node) bool { return role(shape) == "title" || role(shape) == "ctrTitle" }); i >= 0 {
		if title := s.text(shapes[i], spans.plain); title != "" {
			heading += ": " + title
		}
		shapes = slices.Delete(shapes, i, i+1)
	}
	s.w.Heading(1, heading)
	for _, shape := range shapes {
		s.shape(shape)
	}
	notes := slide{w: s.w, part: s.related("notesSlide")}
	for _, shape := range notes.root.all("sp") {
		if text := notes.text(shape, spans.markdown); text != "" && (role(shape) == "body" || role(shape) == "") {
			s.w.Paragraph("Notes: " + text)
		}
	}
}

// comments writes those of old and new PowerPoint, with their replies.
func (s slide) comments(list *node, authors map[string]string) {
	for _, comment := range list.all("cm", "reply") {
		label := "Comment"
		if author := authors[comment.attr("authorId")]; author != "" {
			label += " by " + author
		}
		text := s.text(comment.at("txBody"), spans.markdown)
		if old := comment.at("text"); old != nil {
			text = old.text
		}
		s.w.Paragraph(label + ": " + text)
		s.comments(comment.at("replyLst"), authors)
	}
}

// backdrop writes the fixed text of a slide's layout and master, where they are first used.
func (s slide) backdrop(seen map[string]bool) {
	for _, kind := range []string{"slideLayout", "slideMaster"} {
		name := s.ofKind(kind)
		if name == "" || seen[name] || s.root.attr("showMasterSp") == "0" {
			return
		}
		seen[name] = true
		s.part = s.archive.part(name)
		for _, shape := range s.root.all("sp") {
			if text := s.text(shape, spans.markdown); text != "" && role(shape) == "" {
				s.w.Paragraph("On every slide of this layout: " + text)
			}
		}
	}
}

// role is the kind of placeholder that a shape fills, if any.
func role(shape *node) string {
	if placeholder := shape.at("nvSpPr", "nvPr", "ph"); placeholder != nil {
		return cmp.Or(placeholder.attr("type"), "body")
	}
	return ""
}

func (s slide) shape(shape *node) {
	if role(shape) == "sldNum" {
		return
	}
	about := shape.first("cNvPr")
	if isTrue(about.attr("hidden")) {
		s.w.Paragraph("[hidden shape: left out]")
		return
	}
	s.w.Paragraph(s.pictures(s.w, shape))
	s.graphics(s.w, shape)
	var rows [][]string
	for _, row := range shape.all("tr") {
		var cells []string
		for _, cell := range row.all("tc") {
			cells = append(cells, s.text(cell, spans.markdown))
		}
		rows = append(rows, cells)
	}
	s.w.Table(rows)
	s.body(shape.at("txBody"), role(shape) == "body" || role(shape) == "obj")
	if url := s.url(about); url != "" {
		s.w.Paragraph("Link: " + url)
	}
}

// body writes a shape's paragraphs. Those of a content placeholder inherit bullets.
func (s slide) body(body *node, bulleted bool) {
	var counts [levels]int
	var code listing
	defer code.flush(s.w)
	for _, paragraph := range body.all("p") {
		format, content := paragraph.at("pPr"), s.inline(paragraph)
		text, depth := content.markdown(), min(max(format.number("lvl", 0), 0), levels-1)
		if strings.TrimSpace(text) == "" {
			code.blank()
			continue
		}
		if content.isCode() && format.first("buChar", "buBlip", "buAutoNum") == nil {
			code.add(4*depth, content.plain())
			continue
		}
		code.flush(s.w)
		clear(counts[depth+1:])
		if numbered := format.at("buAutoNum"); numbered != nil {
			s.w.Item(depth, autoNumber(numbered.attr("type"), numbered.number("startAt", 1)+counts[depth]), text)
			counts[depth]++
			continue
		}
		counts[depth] = 0
		if format.first("buChar", "buBlip") != nil || bulleted && format.at("buNone") == nil {
			s.w.Item(depth, bullet, text)
		} else {
			s.w.Paragraph(text)
		}
	}
}

// autoNumber spells an item's number in a scheme such as "alphaLcParenR".
func autoNumber(scheme string, n int) string {
	styles := map[string]string{
		"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	}
	number := numeral(styles[scheme[:min(len(scheme), len("alphaLc"))]], n)
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ")"
	}
	return number + "."
}

// url is where a click on a run or a shape leads, unless it jumps within the show.
func (s slide) url(properties *node) string {
	if link := properties.at("hlinkClick"); link != nil && link.attr("action") == "" {
		return s.target(link.attr("r:id"))
	}
	return ""
}

func (s slide) text(holder *node, spell func(spans) string) string {
	var lines []string
	for _, paragraph := range holder.all("p") {
		lines = append(lines, spell(s.inline(paragraph)))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (s slide) inline(paragraph *node) spans {
	var content spans
	for _, run := range paragraph.all("r", "fld", "br", "oMath") {
		switch format := run.at("rPr"); run.name {
		case "br":
			content.add(look{}, "\n")
		case "oMath":
			content.add(look{}, formula(run))
		default:
			l := look{bold: isTrue(format.attr("b")), italic: isTrue(format.attr("i")), struck: strings.HasSuffix(format.attr("strike"), "lStrike")}
			font := format.at("latin").attr("typeface")
			l.mono, l.url = isMonospaced(font), s.url(format)
			if offset := format.attr("baseline"); strings.HasPrefix(offset, "-") {
				l.script = "_"
			} else if strings.Trim(offset, "0%") != "" {
				l.script = "^"
			}
			if text := run.joined("t"); strings.ContainsFunc(text, isPrivate) && format.at("sym") != nil {
				content.add(l, privateAsDrawn(format.at("sym").attr("typeface"), text))
			} else {
				content.add(l, asDrawn(font, text))
			}
		}
	}
	return content
}
