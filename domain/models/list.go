package models

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"

	"icode/ports"
)

// catalogText has a row for each listed model. `just catalog` writes it, and its
// head names the columns. It is searched as text, since parsing all of it would slow start-up.
//
//go:embed catalog.tsv
var catalogText string

// row is a line of the catalogue.
type row struct {
	list    ports.Provider
	id      string
	columns string // the rest
}

func parseRow(line string) row {
	list, rest, _ := strings.Cut(line, "\t")
	id, columns, _ := strings.Cut(rest, "\t")
	return row{ports.Provider(list), id, columns}
}

// rowsWith yields the rows that have some text in their id.
func rowsWith(text string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for line := range strings.SplitSeq(catalogText, "\n") {
			r := parseRow(line)
			if r.columns != "" && line[0] != '#' && strings.Contains(r.id, text) && !yield(r) {
				return
			}
		}
	}
}

func listed(list ports.Provider, id string) (row, bool) {
	_, rest, found := strings.Cut(catalogText, "\n"+string(list)+"\t"+id+"\t")
	columns, _, _ := strings.Cut(rest, "\n")
	return row{list, id, columns}, found && !strings.ContainsAny(id, "\t\n")
}

// facts holds the window at the price step: past it, every token of a request costs more.
func (r row) facts() ports.ModelFacts {
	columns := strings.Split(strings.TrimSpace(r.columns), "\t")
	facts := ports.ModelFacts{
		MaxContextTokens: int(number(columns[0])),
		MaxOutputTokens:  int(number(columns[1])),
		Vision:           columns[2] == "image",
		Efforts:          []string{},
		Listed:           true,
		Price:            parsePrice(columns[4:]),
	}
	if columns[3] != "-" {
		facts.Efforts = strings.Split(columns[3], ",")
	}
	if step := facts.Price.Step; step > 0 {
		facts.MaxContextTokens, facts.Held = min(facts.MaxContextTokens, step), true
	}
	return facts
}

// parsePrice reads four rates, and after them any steps, each with its own four.
func parsePrice(columns []string) ports.Price {
	price := ports.Price{
		Input:      number(columns[0]),
		Output:     number(columns[1]),
		CacheRead:  number(columns[2]),
		CacheWrite: number(columns[3]),
	}
	if len(columns) > 4 {
		long := parsePrice(columns[5:])
		price.Step, price.Long = int(number(columns[4])), &long
	}
	return price
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64) // a test reads every row
	return n
}
