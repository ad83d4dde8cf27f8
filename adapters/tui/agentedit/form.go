package agentedit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/adapters/tui/workbench"
	"icode/ports"
)

// form is a page whose fields are the dotted keys of a document.
type form struct {
	*workbench.Page
	env      ui.Env
	bench    *workbench.Bench
	document *ports.Node
	// start is the document before any edit. A field that is put back takes its value from there.
	start ports.Node
}

func (s *screen) form(title string) form {
	return form{workbench.NewPage(s.env, title), s.env, s.bench, &s.draft.After, s.start}
}

func at(node ports.Node, key string) ports.Node {
	for name := range strings.SplitSeq(key, ".") {
		node = node.Get(name)
	}
	return node
}

// with drops a key for a null value, and a mapping that this leaves empty.
func with(node ports.Node, key string, value ports.Node) ports.Node {
	name, rest, nested := strings.Cut(key, ".")
	if nested {
		if value = with(node.Get(name), rest, value); len(value.Fields) == 0 {
			value = ports.Node{}
		}
	}
	if value.Kind == ports.NodeNull {
		return node.Without(name)
	}
	return node.With(name, value)
}

func (f form) get(key string) ports.Node { return at(*f.document, key) }

// set puts a key that was emptied and typed again back in its place.
func (f form) set(key string, value ports.Node) {
	*f.document = with(*f.document, key, value)
	place := func(field ports.Field) uint { // a new key's -1 comes last
		return uint(slices.IndexFunc(f.start.Fields, func(old ports.Field) bool { return old.Name == field.Name }))
	}
	slices.SortStableFunc(f.document.Fields, func(a, b ports.Field) int { return cmp.Compare(place(a), place(b)) })
}

// syntax is how a value is typed.
type syntax struct {
	show  func(ports.Node) string
	parse func(string) ports.Node
}

func texts(node ports.Node) []string {
	if node.IsScalar() {
		return []string{node.Text}
	}
	items := make([]string, len(node.Items))
	for i, item := range node.Items {
		items[i] = item.Text
	}
	return items
}

// words is text, which a file may have as a list of lines.
func words() syntax {
	return syntax{func(node ports.Node) string {
		return strings.TrimSpace(strings.Join(texts(node), "\n"))
	}, ports.TextNode}
}

// number leaves what is none as text, for saving to refuse.
func number() syntax {
	return syntax{words().show, func(text string) ports.Node {
		node := ports.TextNode(text)
		if _, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "nNxX") {
			node.Kind = ports.NodeNumber
		}
		return node
	}}
}

func split(text, separator string) []string {
	items := strings.Split(text, separator)
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// commas is a list on one line, where [] is an empty one.
func commas() syntax {
	return syntax{
		func(node ports.Node) string {
			if node.Kind == ports.NodeList && len(node.Items) == 0 {
				return "[]"
			}
			return strings.Join(texts(node), ", ")
		},
		func(text string) ports.Node { return ports.ListNode(split(strings.TrimPrefix(text, "[]"), ",")) },
	}
}

// orElse shows a default as text to edit, where typing one item must not drop the others.
func (how syntax) orElse(fallback ports.Node) syntax {
	return syntax{func(node ports.Node) string {
		if node.Kind == ports.NodeNull {
			node = fallback
		}
		return how.show(node)
	}, how.parse}
}

// lines is a list with an item on each line.
func lines() syntax {
	return syntax{words().show, func(text string) ports.Node { return ports.ListNode(split(text, "\n")) }}
}

// pairs is a mapping with NAME=value on each line.
func pairs() syntax {
	return syntax{
		func(node ports.Node) string {
			var rows []string
			for _, field := range node.Fields {
				rows = append(rows, field.Name+"="+field.Value.Text)
			}
			return strings.Join(rows, "\n")
		},
		func(text string) (node ports.Node) {
			for _, row := range split(text, "\n") {
				name, value, found := strings.Cut(row, "=")
				if !found {
					return ports.TextNode(row) // which is no mapping, and so is refused
				}
				node = node.With(strings.TrimSpace(name), ports.TextNode(strings.TrimSpace(value)))
			}
			return node
		},
	}
}

func (f form) input(key, label string, how syntax, options editor.Options) *widget.Input {
	f.Name(key, label)
	return f.Text(label, how.show(f.get(key)), options, func(text string) {
		switch text, start := strings.TrimSpace(text), at(f.start, key); text {
		case how.show(start):
			f.set(key, start)
		case "":
			f.set(key, ports.Node{})
		default:
			f.set(key, how.parse(text))
		}
	})
}

// field is one line, which shows what holds while it is empty.
func (f form) field(key, label string, how syntax, fallback string) *widget.Input {
	return f.input(key, label, how, editor.Options{Placeholder: fallback})
}

func (f form) area(key, label string, how syntax, placeholder string) *widget.Input {
	return f.input(key, label, how, editor.Options{MultiLine: true, Placeholder: placeholder})
}

func (f form) toggle(key, label string, fallback bool) *widget.Toggle {
	read := func(node ports.Node) bool {
		on, written := node.Bool()
		return on || !written && fallback
	}
	return f.Toggle(label, read(f.get(key)), func(on bool) {
		if start := at(f.start, key); on == read(start) {
			f.set(key, start)
		} else {
			f.set(key, ports.BoolNode(on))
		}
	})
}

// choice drops the key for the value "".
func (f form) choice(key, label string, options []widget.Option) {
	f.Choice(label, f.get(key).Text, options, func(value string) {
		if f.set(key, ports.TextNode(value)); value == "" {
			f.set(key, ports.Node{})
		}
	})
}
