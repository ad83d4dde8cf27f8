package main

import (
	"slices"
	"strings"
	"time"

	fake "icode/test/fakemodel"
)

const priceSource = `package shop

// Discount takes a percentage off a price in cents.
func Discount(cents, percent int) int {
	return cents - cents/100*percent
}
`

const priceTest = `package shop

import "testing"

func TestDiscount(t *testing.T) {
	if got := Discount(1999, 15); got != 1699 {
		t.Errorf("15%% off 1999 is %d, want 1699", got)
	}
}
`

const summary = "`Discount` divided by 100 **before** multiplying, so the odd cents were never discounted. " +
	"It now multiplies first and rounds:\n\n" +
	"| 15% off | Before | After |\n|---|--:|--:|\n| $19.99 | $17.14 | $16.99 |\n| $0.99 | $0.99 | $0.84 |\n"

const afterwards = "This model is **scripted**, and its script has ended. Everything else is real, so try:\n\n" +
	"- `/` for commands, `@` for files, `!` for a shell command\n" +
	"- F12 for the dashboard, where any new task plays the bug fix again\n\n" +
	"To use a real model, leave with Ctrl+Q and run `icode`."

// play is a task, and the replies that carry it out.
type play struct {
	task  string
	pace  time.Duration // between the pieces of a reply
	steps func(shell string) []fake.Step
}

// plays are the sessions that the demo starts with. The first also answers any other task.
func plays() []play {
	return []play{
		{"Fix the rounding of discounts", 12 * time.Millisecond, fixDiscount},
		{"Add a shopping cart", 400 * time.Millisecond, addCart},
		{"Add sales tax", 60 * time.Millisecond, addTax},
		{"Review how we handle money", 500 * time.Millisecond, review},
		{"Write a README", 15 * time.Millisecond, document},
	}
}

// answer finds a session's play by its first message, and its place by counting the replies so far.
func answer(request fake.Request) fake.Step {
	all := plays()
	said := strings.Join(request.Texts(fake.User), "\n")
	p := all[max(0, slices.IndexFunc(all, func(p play) bool { return strings.Contains(said, p.task) }))]
	if len(request.Tools) == 0 { // it asks for a title, or a summary
		return fake.Say(p.task)
	}
	steps := append(p.steps(shellTool(request)), fake.Say(afterwards))
	return fake.Reply(fake.Pace(p.pace), steps[min(len(request.Texts(fake.Assistant)), len(steps)-1)])
}

func fixDiscount(shell string) []fake.Step {
	return []fake.Step{
		fake.Reply(
			fake.Think("A test fails. I should read the code before I change it."),
			fake.Say("I will start with the function that the failing test calls."),
			todos("in_progress", "pending", "pending"),
			read("price.go"),
		),
		fake.Call("edit_file", fake.Args{
			"path": "price.go", "old_string": "cents/100*percent", "new_string": "(cents*percent+50)/100",
		}),
		fake.Call(shell, fake.Args{"command": "go test ./..."}),
		todos("completed", "completed", "completed"),
		fake.Say(summary),
	}
}

func read(path string) fake.Step { return fake.Call("read_file", fake.Args{"path": path}) }

func write(path, content string) fake.Step {
	return fake.Call("write_file", fake.Args{"path": path, "content": content})
}

func todos(statuses ...string) fake.Step {
	var list []fake.Args
	for i, content := range []string{"Find the cause", "Fix the rounding", "Run the tests"} {
		list = append(list, fake.Args{"content": content, "status": statuses[i]})
	}
	return fake.Call("todo_write", fake.Args{"todos": list})
}

// shellTool finds the tool that is named after this machine's shell.
func shellTool(request fake.Request) string {
	for _, name := range request.Tools {
		if slices.Contains(strings.Fields("sh bash zsh fish dash pwsh powershell cmd"), name) {
			return name
		}
	}
	return "bash"
}
