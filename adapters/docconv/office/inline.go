package office

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"icode/adapters/docconv/markup"
)

// look is what Markdown can show of a run's formatting.
type look struct {
	bold, italic, struck, mono bool
	script                     string // "^" if raised, "_" if lowered
	url                        string
}

type span struct {
	look
	text string
}

// spans is the content of a paragraph.
type spans []span

// add joins runs that look alike, since editors split them at will, even inside words.
func (s *spans) add(l look, text string) {
	if last := len(*s) - 1; last >= 0 && (*s)[last].look == l {
		(*s)[last].text += text
	} else if text != "" {
		*s = append(*s, span{l, text})
	}
}

func scriptOf(alignment string) string {
	switch alignment {
	case "superscript":
		return "^"
	case "subscript":
		return "_"
	}
	return ""
}

// spelled is a span's text with the sign of its script, or a million would read as 106.
func (s spans) spelled(i int) string {
	text, core := s[i].text, strings.TrimSpace(s[i].text)
	if s[i].script == "" || core == "" {
		return text
	}
	before, after, _ := strings.Cut(text, core)
	runsOn := after == "" && i+1 < len(s) && s[i+1].script == "" && unicode.IsDigit(rune(s[i+1].text[0]))
	if runsOn || strings.ContainsAny(strings.TrimLeft(core, "+-−"), "+-−/ ") {
		core = bracketed(core)
	}
	return before + s[i].script + core + after
}

// isCode holds for text that is all in a monospaced font, and loses no link in a listing.
func (s spans) isCode() bool {
	return strings.TrimSpace(s.plain()) != "" && !slices.ContainsFunc(s, func(one span) bool {
		return strings.TrimSpace(one.text) != "" && (!one.mono || one.struck || one.url != "")
	})
}

func (s spans) plain() string {
	var out strings.Builder
	for i := range s {
		out.WriteString(s.spelled(i))
	}
	return out.String()
}

func (s spans) markdown() string {
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		span := span{s[i].shown(), s.spelled(i)}
		for ; i+1 < len(s) && s[i+1].shown() == span.look; i++ {
			span.text += s.spelled(i + 1)
		}
		core := strings.TrimSpace(span.text)
		if core == "" {
			out.WriteString(span.text)
			continue
		}
		before, after, _ := strings.Cut(span.text, core)
		out.WriteString(before + span.mark(core) + after)
	}
	return out.String()
}

// shown is the part of a look that takes marks around the text.
func (l look) shown() look {
	l.mono, l.script = false, ""
	return l
}

// withPlace adds the place within its target to a link that leaves the file.
func withPlace(url, place string) string {
	if url == "" || place == "" {
		return url
	}
	return url + "#" + place
}

func (l look) mark(text string) string {
	text = markup.Link(text, l.url)
	if l.struck {
		text = "~~" + text + "~~"
	}
	if l.italic {
		text = "*" + text + "*"
	}
	if l.bold {
		text = "**" + text + "**"
	}
	return text
}

// pictures returns the Markdown for the images in a drawing.
func (p part) pictures(w *markup.Writer, drawing *node) string {
	about := drawing.first("docPr", "cNvPr")
	var images []string
	for _, image := range drawing.all("blip", "imagedata", "txbxContent") {
		if id := cmp.Or(image.attr("r:embed"), image.attr("r:id"), image.attr("r:link")); id != "" {
			images = append(images, w.Image(cmp.Or(about.attr("descr"), about.attr("title")), func() []byte {
				data, _ := p.archive.read(p.target(id)) // the writer reports an image that it does not get
				return data
			}))
		}
	}
	if object := drawing.first("OLEObject", "oleObj"); object != nil {
		program := cmp.Or(object.attr("ProgID"), object.attr("progId"), "an unknown program")
		images = append(images, "[object of "+program+": left out]")
	}
	if drawing.first("videoFile", "audioFile", "wavAudioFile") != nil {
		images = append(images, "[video or sound: left out]")
	}
	return strings.Join(images, " ")
}

// graphics writes the data of the charts in a drawing, and the text of its diagrams.
func (p part) graphics(w *markup.Writer, drawing *node) {
	for _, reference := range drawing.all("chart", "relIds") {
		name := p.target(cmp.Or(reference.attr("r:id"), reference.attr("r:dm")))
		if !p.archive.Has(name) {
			continue
		}
		root := p.archive.tree(name)
		if reference.name == "chart" {
			writeChart(w, root)
			continue
		}
		for _, paragraph := range root.all("p") {
			w.Item(0, "-", paragraph.joined("t"))
		}
	}
}
