package office

import (
	"cmp"
	"strconv"
	"strings"

	"icode/adapters/docconv/markup"
	"icode/adapters/docconv/sheet"
)

// writeChart writes a row for each category and a column for each series.
func writeChart(w *markup.Writer, space *node) {
	chart := space.at("chart")
	w.Paragraph("Chart: " + cmp.Or(chartTitle(chart), "untitled"))
	for _, axis := range chart.all("catAx", "dateAx", "valAx") {
		if title := chartTitle(axis); title != "" {
			w.Paragraph("Axis: " + title)
		}
	}
	series := chart.all("ser")
	if len(series) == 0 {
		w.Paragraph("[chart data: left out]")
	}
	table := chartTable{formats: sheet.NewFormats()}
	table.formats.Date1904 = space.at("date1904").on()
	categories := ""
	for i, one := range series {
		// The series of a scatter chart each have their own x values.
		own := one.first("cat", "xVal")
		if key := strings.Join(table.points(own), "\n"); i == 0 || key != categories {
			categories = key
			table.add("", own)
		}
		name := cmp.Or(one.at("tx").joined("v"), one.at("tx").joined("f"), "Series "+strconv.Itoa(i+1))
		table.add(name, one.first("val", "yVal"))
		if sizes := one.at("bubbleSize"); sizes != nil {
			table.add("Size", sizes)
		}
	}
	w.Table(table.rows)
}

func chartTitle(holder *node) string {
	return cmp.Or(holder.at("title").joined("t"), holder.at("title").joined("v"))
}

type chartTable struct {
	formats *sheet.Formats
	rows    [][]string
	columns int
}

func (t *chartTable) add(header string, data *node) {
	for y, text := range append([]string{header}, t.points(data)...) {
		if y == len(t.rows) {
			t.rows = append(t.rows, nil)
		}
		t.rows[y] = append(append(t.rows[y], make([]string, t.columns-len(t.rows[y]))...), text)
	}
	t.columns++
}

// points gives saved values, or else the cells that they come from.
func (t *chartTable) points(data *node) []string {
	const maxPoints = 10_000
	var texts []string
	code, numeric := data.joined("formatCode"), data.first("numCache", "numLit") != nil
	for _, point := range data.all("pt") {
		i, text := point.number("idx", -1), point.joined("v")
		if i >= maxPoints {
			return append(texts, "[further points: left out]")
		} else if i < 0 {
			continue
		}
		if number, err := strconv.ParseFloat(text, 64); err == nil && numeric {
			text = t.formats.ByCode(number, cmp.Or(point.attr("formatCode"), code))
		}
		texts = append(texts, make([]string, max(i+1-len(texts), 0))...)
		texts[i] = strings.TrimSpace(text + " " + texts[i]) // categories may have levels, the outer ones last
	}
	if source := data.joined("f"); len(texts) == 0 && source != "" {
		return []string{"=" + source}
	}
	return texts
}
