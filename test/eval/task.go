package main

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed tasks
var taskFiles embed.FS

// files maps slash-separated paths to contents.
type files map[string][]byte

// task is one file under tasks/, in the format that docs/dev/eval.md describes.
type task struct {
	name   string // language-kind-subject
	held   bool   // its transcripts are not read while icode is being tuned
	prompt string
	repo   files
	hidden files  // laid over the repository once the agent has finished
	check  string // a bash script that fails unless the task is solved
	// visible is a command that the agent may be held to. It tests only what the prompt says.
	visible string
	// The reference solution: files to lay over the repository, and what to say.
	solution files
	answer   string
}

// loadTasks returns the tasks whose names match any of the globs, or all of them. Held ones come last.
func loadTasks(globs ...string) ([]task, error) {
	open, _ := fs.Glob(taskFiles, "tasks/*.txtar") // the patterns are well formed
	held, _ := fs.Glob(taskFiles, "tasks/held/*.txtar")
	var tasks []task
	for _, file := range slices.Concat(open, held) {
		t, err := readTask(file)
		if err != nil {
			return nil, err
		}
		t.held = slices.Contains(held, file)
		tasks = append(tasks, t)
	}
	for _, glob := range globs {
		if !slices.ContainsFunc(tasks, func(t task) bool { return t.matches(glob) }) {
			return nil, fmt.Errorf("no task matches %q. Give open, held, or a glob such as go-*", glob)
		}
	}
	unwanted := func(t task) bool { return len(globs) > 0 && !slices.ContainsFunc(globs, t.matches) }
	return slices.DeleteFunc(tasks, unwanted), nil
}

func (t task) matches(glob string) bool {
	matched, _ := path.Match(glob, t.name) // a bad glob matches nothing
	return matched || glob == t.group()
}

func (t task) group() string {
	if t.held {
		return "held"
	}
	return "open"
}

func readTask(file string) (task, error) {
	data, err := taskFiles.ReadFile(file)
	if err != nil {
		return task{}, err
	}
	archive := txtar.Parse(data)
	t := task{
		name:   strings.TrimSuffix(path.Base(file), ".txtar"),
		prompt: strings.TrimSpace(string(archive.Comment)),
		repo:   files{}, hidden: files{}, solution: files{},
	}
	for _, f := range archive.Files {
		switch part, name, _ := strings.Cut(f.Name, "/"); part {
		case "repo":
			t.repo[name] = f.Data
		case "hidden":
			t.hidden[name] = f.Data
		case "solution":
			t.solution[name] = f.Data
		case "check":
			t.check = string(f.Data)
		case "visible":
			t.visible = strings.TrimSpace(string(f.Data))
		case "answer":
			t.answer = string(f.Data)
		default:
			return t, fmt.Errorf("%s: %s is none of repo/, hidden/, solution/, visible, check and answer", file, f.Name)
		}
	}
	return t, nil
}
