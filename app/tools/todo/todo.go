// Package todo is the todo_write tool. It keeps no state: the list is the view
// of the latest stored result, so it survives and rolls back with the conversation.
package todo

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"icode/app/tools"
	"icode/ports"
)

//go:embed todo.md
var description string

const (
	maxTodos     = 100
	maxTodoBytes = 2000
)

type arguments struct {
	Todos []entry `json:"todos" jsonschema:"All of them"`
}

type entry struct {
	Content    string           `json:"content" jsonschema:"The step"`
	Status     ports.TodoStatus `json:"status,omitempty" enum:"pending in_progress completed" jsonschema:"By default pending"`
	ActiveForm string           `json:"active_form,omitempty" jsonschema:"Such as Running tests"`
}

// New returns the tool.
func New() ports.Tool {
	spec := ports.ToolSpec{Name: "todo_write", Kind: ports.KindTodo, Description: description, OncePerReply: true}
	return tools.Define(spec, arguments{}, prepare)
}

func prepare(_ context.Context, args arguments) (ports.Plan, error) {
	if len(args.Todos) > maxTodos {
		return ports.Plan{}, fmt.Errorf("the list has %d items and the limit is %d. Merge some", len(args.Todos), maxTodos)
	}
	list := &ports.TodoView{Todos: make([]ports.Todo, len(args.Todos))}
	for i, e := range args.Todos {
		content := strings.TrimSpace(e.Content)
		if content == "" || len(content)+len(e.ActiveForm) > maxTodoBytes {
			return ports.Plan{}, fmt.Errorf("todos[%d] needs a content of 1 to %d bytes", i, maxTodoBytes)
		}
		list.Todos[i] = ports.Todo{Content: content, Status: cmp.Or(e.Status, ports.TodoPending), ActiveForm: strings.TrimSpace(e.ActiveForm)}
	}
	summary := fmt.Sprintf("%d of %d completed", list.Completed(), len(list.Todos))
	return ports.Plan{
		Title:   ports.Title{Verb: "todo", Subject: summary},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Preview: ports.View{Todo: list},
		Run: func(context.Context, func(string)) (ports.Output, error) {
			return ports.Output{Text: "Todo list updated: " + summary + ".", View: ports.View{Todo: list}}, nil
		},
	}, nil
}
