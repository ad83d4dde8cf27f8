package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const largeFiles, largeSteps = 50_000, 20

// makeLargeRepository commits largeFiles small files, ten to a folder.
func makeLargeRepository(dir string) error {
	for i := range largeFiles {
		folder := filepath.Join(dir, fmt.Sprint("module", i/500), fmt.Sprint("folder", i/10%50))
		text := strings.Repeat(fmt.Sprintln("This is file", i), 40)
		err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".txt")), []byte(text), 0o600))
		if err != nil {
			return err
		}
	}
	for _, step := range []string{"init --quiet", "add --all", "commit --quiet --message=Files", "gc --quiet"} {
		git := []string{"-C", dir, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}
		if _, err := printed("git", append(git, strings.Fields(step)...)...); err != nil {
			return err
		}
	}
	return nil
}

// medianStep leaves the first scan of the files to the whole run's time.
func medianStep(l lap) float64 {
	var steps []float64
	for i, next := range l.exchanges[1:] {
		steps = append(steps, milliseconds(next.arrived.Sub(l.exchanges[i].arrived)))
	}
	return median(steps)
}
