package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// benchmark is a top-level Go benchmark, and its -benchtime if the usual one does not suit.
type benchmark struct{ dir, name, time string }

// reading is one number that a benchmark reports.
type reading struct {
	benchmark
	sub, metric string
}

// metric picks a number of the benchmark, or of a sub-benchmark.
func (b benchmark) metric(sub, metric string) reading { return reading{b, sub, metric} }

// took is the time of one operation, in milliseconds.
func (b benchmark) took(sub string) reading { return b.metric(sub, "ms/op") }

// figure is a row of a suite: one reading, or how it compares with another.
type figure struct {
	label      string
	of         reading
	less, over reading
	unit       string
	target     float64
}

// noTarget is for a figure that is only reported.
const noTarget = math.MaxFloat64

// suite is a table of the page that is read from Go benchmarks.
type suite struct {
	name, heading string
	figures       []figure
}

func (s suite) measure() (table, error) {
	var t table
	t.add("", "Result", "Target")
	r := results{}
	for _, f := range s.figures {
		value, err := f.value(r)
		if err != nil {
			return table{}, err
		}
		target := ""
		if f.target != noTarget {
			target = verdict(fmt.Sprint(f.target, " ", f.unit), value, f.target)
		}
		t.add(f.label, number(value)+" "+f.unit, target)
	}
	return t, nil
}

func (f figure) value(r results) (float64, error) {
	value, err := r.read(f.of)
	other := cmp.Or(f.less, f.over)
	if err != nil || other == (reading{}) {
		return value, err
	}
	base, err := r.read(other)
	if other == f.less {
		return value - base, err
	}
	return value / base, err
}

// results holds the output of each benchmark that has been run.
type results map[benchmark]string

func (r results) read(wanted reading) (float64, error) {
	b := wanted.benchmark
	if _, ran := r[b]; !ran {
		output, err := printed("go", "test", "-tags=interop", "./"+b.dir, "-run=^$",
			"-bench=^Benchmark"+b.name+"$", "-benchtime="+cmp.Or(b.time, "300ms"))
		if err != nil {
			return 0, fmt.Errorf("%w\n%s", err, output)
		}
		r[b] = output
	}
	metric, scale := wanted.metric, 1.0
	if metric == "ms/op" {
		metric, scale = "ns/op", 1e-6
	}
	name := strings.TrimSuffix(b.name+"/"+strings.ReplaceAll(wanted.sub, " ", "_"), "/")
	line := regexp.MustCompile(`(?m)^Benchmark` + regexp.QuoteMeta(name) + `(?:-\d+)?\s.*\s(\S+) ` + regexp.QuoteMeta(metric) + `(?:\s|$)`)
	match := line.FindStringSubmatch(r[b])
	if match == nil {
		return 0, fmt.Errorf("the benchmark %s in %s reported no %s:\n%s", name, b.dir, metric, r[b])
	}
	value, err := strconv.ParseFloat(match[1], 64)
	return value * scale, err
}
