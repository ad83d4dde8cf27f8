package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const raceSteps = 100

// lap is one run, with the peak memory of its largest process.
type lap struct {
	outcome
	megabytes float64
}

// raceFigure is a row of the race. Its target is a share of a peer's figure or, without one, a number.
type raceFigure struct {
	label  string
	of     func(lap) float64
	target float64
	peer   string
}

type scenario struct {
	script  script
	figures []raceFigure
}

func scenarios(largeRepository string) []scenario {
	whole := func(l lap) float64 { return milliseconds(l.took) }
	memory := func(l lap) float64 { return l.megabytes }
	perStep := func(l lap) float64 {
		return milliseconds(l.exchanges[raceSteps].arrived.Sub(l.exchanges[0].arrived)) / raceSteps
	}
	return []scenario{
		{script{}, []raceFigure{
			{"One reply, from start to exit, ms", whole, 0.12, "codex"},
			{"Its peak memory, MiB", memory, 0.25, "codex"},
			{"Its request, KiB", func(l lap) float64 { return float64(l.exchanges[0].size) / 1024 }, 12, ""},
		}},
		{script{steps: raceSteps}, []raceFigure{{"100 shell steps, ms a step", perStep, 0.4, "pi"}}},
		{script{deltas: 20_000}, []raceFigure{{"A reply of 20,000 deltas, ms", whole, 0.25, "codex"}}},
		{script{steps: largeSteps, repository: largeRepository}, []raceFigure{
			{"50,000 files: the median shell step, ms", medianStep, 1, "pi"},
			{"50,000 files: a whole run of 20 steps, ms", whole, 1.5, "codex"},
			{"50,000 files: its peak memory, MiB", memory, 0.5, "codex"},
		}},
	}
}

func race(o options) (table, error) {
	if !o.peers {
		return raceAgainst(nil, o)
	}
	if err := errors.Join(installPeers(o.modules), installICode()); err != nil {
		return table{}, err
	}
	return isolate(o)
}

func raceAgainst(peers []agent, o options) (table, error) {
	root, err := os.MkdirTemp("", "icode-race-")
	if err != nil {
		return table{}, err
	}
	defer os.RemoveAll(root)
	// A copy, as the peers' programs are. Linux maps the linker's own output in larger blocks, which count as memory.
	installed, large := filepath.Join(root, "installed"), filepath.Join(root, "large")
	if _, err := printed("cp", o.binary, installed); err != nil {
		return table{}, err
	}
	if err := makeLargeRepository(large); err != nil {
		return table{}, err
	}
	agents := slices.Insert(peers, 0, icode(installed, "openai/scripted"))
	var names []string
	for _, a := range agents {
		names = append(names, a.name)
	}
	t := table{Note: fmt.Sprintf("Medians of %d runs.", o.runs)}
	t.add(slices.Concat([]string{""}, names, []string{"Target"})...)
	if _, err := takeTurns(agents, root, script{}, 1); err != nil { // fills their homes and the page cache
		return table{}, err
	}
	for _, s := range scenarios(large) {
		laps, err := takeTurns(agents, root, s.script, o.runs)
		if err != nil {
			return table{}, err
		}
		for _, figure := range s.figures {
			t.add(figure.row(names, laps)...)
		}
	}
	return t, nil
}

// takeTurns interleaves the agents, so that a change in the machine's load falls on all of them.
func takeTurns(agents []agent, root string, s script, runs int) (map[string][]lap, error) {
	laps := map[string][]lap{}
	// The kernel counts a Go parent's memory into its child's peak, so a small parent takes it.
	usage := filepath.Join(root, "usage")
	for range runs {
		for _, a := range agents {
			a.command = append([]string{"time", "--output", usage, "--format", "%M"}, a.command...)
			result, err := a.play(root, s, func(int) {})
			if err != nil {
				return nil, err
			}
			peak, _ := os.ReadFile(usage) // without it there is no number
			kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
			if err != nil {
				return nil, fmt.Errorf("GNU time gave no peak memory: %w", err)
			}
			laps[a.name] = append(laps[a.name], lap{result, kilobytes / 1024})
		}
	}
	return laps, nil
}

func (f raceFigure) row(names []string, laps map[string][]lap) []string {
	cells, medians := []string{f.label}, map[string]float64{}
	for _, name := range names {
		var values []float64
		for _, l := range laps[name] {
			values = append(values, f.of(l))
		}
		medians[name] = median(values)
		cells = append(cells, number(medians[name]))
	}
	target := fmt.Sprint(f.target, " × ", f.peer)
	switch theirs, raced := medians[f.peer]; {
	case f.peer == "":
		return append(cells, verdict(fmt.Sprint(f.target), medians["icode"], f.target))
	case raced:
		share := medians["icode"] / theirs
		return append(cells, verdict(fmt.Sprintf("%s (%.3f)", target, share), share, f.target))
	}
	return append(cells, "At most "+target)
}
