package agentedit

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/adapters/tui/workbench"
	"icode/ports"
)

// entries is a list in the document whose items are edited in a dialog.
type entries struct {
	key, title string
	// ranked lists put a new item first, and let an item move up.
	ranked   bool
	describe func(item ports.Node) (label, detail string)
	// fill adds the fields of an item, which is the form's document, and returns the last check of it.
	fill func(f form) (check func() error)
}

func (f form) items(key string) []ports.Node {
	node := f.get(key)
	if node.Kind == ports.NodeList || node.Kind == ports.NodeNull {
		return slices.Clone(node.Items)
	}
	return []ports.Node{node}
}

func (f form) list(e entries) {
	for i, item := range f.items(e.key) {
		label, detail := e.describe(item)
		f.Link(ui.Span{Text: label}, detail, func() { f.editEntry(e, i) })
	}
	f.Action(f.env.T("+ Add"), func() { f.editEntry(e, -1) })
}

// editEntry takes -1 for a new item.
func (f form) editEntry(e entries, index int) {
	items := f.items(e.key)
	store := func(items []ports.Node) {
		if f.set(e.key, ports.Node{Kind: ports.NodeList, Items: items}); len(items) == 0 {
			f.set(e.key, ports.Node{})
		}
		f.bench.Refresh()
	}
	var item ports.Node
	var more []widget.Button
	if index >= 0 {
		item = items[index]
		more = append(more,
			widget.Button{Label: f.env.T("Remove"), Press: func() { store(slices.Delete(items, index, index+1)) }})
	}
	if index > 0 && e.ranked {
		more = append(more, widget.Button{Label: f.env.T("Move up"), Press: func() {
			items[index-1], items[index] = items[index], items[index-1]
			store(items)
		}})
	}
	dialog := form{workbench.NewPage(f.env, e.title), f.env, f.bench, &item, item}
	check := e.fill(dialog)
	dialog.Open(func() error {
		switch err := check(); {
		case err != nil:
			return err
		case index >= 0:
			items[index] = item
		case e.ranked:
			items = slices.Insert(items, 0, item)
		default:
			items = append(items, item)
		}
		store(items)
		return nil
	}, more...)
}

func isAbsolute(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "~") }

// paths is a list of files or folders.
func (f form) paths(key, title string, ranked bool) {
	env := f.env
	f.list(entries{
		key: key, title: title, ranked: ranked,
		describe: func(item ports.Node) (string, string) {
			if isAbsolute(item.Text) {
				return item.Text, ""
			}
			return item.Text, env.T("Workspace relative")
		},
		fill: func(f form) func() error {
			path := f.Text(env.T("Path"), f.document.Text, editor.Options{}, nil)
			relative := f.Toggle(env.T("Workspace relative"), !isAbsolute(f.document.Text), nil)
			relative.Help = env.T("The path starts at the working directory.")
			return func() error {
				*f.document = ports.TextNode(strings.TrimSpace(path.Text()))
				switch text := f.document.Text; {
				case text == "":
					return errors.New(env.T("Type a path."))
				case relative.On && isAbsolute(text):
					return errors.New(
						env.T("This path is absolute. Clear Workspace relative, or write a relative one."))
				case !relative.On && !isAbsolute(text):
					return errors.New(
						env.T("This path is relative. Select Workspace relative, or write the whole path."))
				}
				return nil
			}
		},
	})
}
