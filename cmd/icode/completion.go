package main

import (
	"context"
	"os"

	"github.com/alecthomas/kong"

	"icode/adapters/completion"
	"icode/ports"
)

// offeredSessions is how many of the latest sessions a shell offers.
const offeredSessions = 50

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c completionCmd) Perform() error {
	script, err := completion.Script(c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// complete answers a shell's script.
func complete(w *wiring, root *kong.Node, words []string) int {
	defer w.close()
	values := func(name string) []completion.Candidate { return candidates(w, name) }
	completion.Completer{Root: root, Values: values}.Answer(os.Stdout, words)
	return exitOK
}

// candidates offers what it can: a Tab key has nowhere to show an error.
func candidates(w *wiring, name string) (all []completion.Candidate) {
	add := func(word, help string) { all = append(all, completion.Candidate{Word: word, Help: help}) }
	dir, _ := workDir("")
	switch name {
	case "agent":
		for _, agent := range w.config(dir).Agents() {
			add(agent.Name, agent.Description)
		}
	case "model":
		for _, model := range w.config(dir).Models() {
			add(model.ID, model.Name)
		}
	case "key":
		for _, setting := range w.config(dir).Values.List() {
			add(setting.Key, "")
		}
	case "session", "id":
		records, _ := w.store().List(context.Background(), ports.SessionQuery{Limit: offeredSessions})
		for _, record := range records {
			add(record.ID, record.Title)
		}
	}
	return all
}
