package action

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// unbound is the value that leaves an action without a key.
const unbound = "none"

// fixedKeys are those that dialogs and the terminal rely on. They stay with the actions that have them.
func fixedKeys() []string { return []string{"esc", "ctrl+c", "ctrl+d", "ctrl+l", "ctrl+q", "ctrl+z"} }

// KeyLabel is how the first key of an action is written, or "" if it has none.
func (t Table) KeyLabel(id string) string {
	if i := t.indexOf(id); i >= 0 && len(t[i].Keys) > 0 {
		return ui.KeyLabel(t[i].Keys[0])
	}
	return ""
}

func (a Action) id() string { return cmp.Or(a.Name, a.ID) }

func (t Table) indexOf(id string) int {
	id = strings.ToLower(strings.TrimPrefix(id, "/"))
	return slices.IndexFunc(t, func(a Action) bool {
		return id != "" && (a.id() == id || slices.Contains(a.Aliases, id))
	})
}

// Rebind gives actions the keys that the user's file names. If the file has faults, none of it applies.
func (t Table) Rebind(file ports.Node) (rebound Table, faults []error) {
	if file.Kind != ports.NodeMap && file.Kind != ports.NodeNull {
		return t, []error{file.Errorf("write an action and its key on each line, such as `sidebar: ctrl+t`")}
	}
	rebound = slices.Clone(t)
	entries := map[int]ports.Node{}
	for _, field := range file.Fields {
		i := t.indexOf(field.Name)
		if i < 0 {
			faults = append(faults, t.unknown(field))
			continue
		}
		keys, err := t[i].keysOf(field.Value)
		if earlier, twice := entries[i]; twice {
			err = field.Value.Errorf("line %d has set this action already; list its keys as [a, b]", earlier.Line)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		entries[i] = field.Value
		// A key that the user has chosen must not be lost to the composer.
		rebound[i].Keys, rebound[i].Yields = keys, t[i].Yields && slices.Equal(keys, t[i].Keys)
	}
	rebound.cedeKeys(entries)
	if faults = append(faults, rebound.clashes(entries)...); len(faults) > 0 {
		return t, faults
	}
	return rebound, nil
}

func (t Table) unknown(field ports.Field) error {
	var ids []string
	for _, a := range t {
		if a.id() != "" {
			ids = append(ids, a.id())
		}
	}
	if near := ports.Nearest(field.Name, ids); near != "" {
		return field.Value.Errorf("there is no such action; did you mean %s?", near)
	}
	return field.Value.Errorf("there is no such action; /help keys lists them")
}

func (t Table) cedeKeys(entries map[int]ports.Node) {
	var taken []string
	for i := range entries {
		taken = append(taken, t[i].Keys...)
	}
	for i, a := range t {
		if _, named := entries[i]; a.CedesKeys && !named {
			t[i].Keys = slices.DeleteFunc(slices.Clone(a.Keys), func(key string) bool { return slices.Contains(taken, key) })
		}
	}
}

// clashes reports each key that an entry shares with another action, once.
func (t Table) clashes(entries map[int]ports.Node) (faults []error) {
	for i, a := range t {
		entry, named := entries[i]
		for j, other := range t {
			_, both := entries[j]
			shared := slices.IndexFunc(a.Keys, func(key string) bool { return slices.Contains(other.Keys, key) })
			if named && shared >= 0 && (j < i || !both) {
				faults = append(faults, entry.Errorf(
					"%s is also the key of %s; give that another key, or write `%[2]s: %s`",
					a.Keys[shared], other.id(), unbound))
			}
		}
	}
	return faults
}

// keysOf reads an entry: a key, a list of them, or none.
func (a Action) keysOf(entry ports.Node) (keys []string, err error) {
	written := entry.Items
	if entry.Kind != ports.NodeList {
		written = []ports.Node{entry}
	}
	for _, item := range written {
		if !item.IsScalar() || strings.TrimSpace(item.Text) == "" {
			return nil, entry.Errorf("name a key such as ctrl+t, a list of keys, or %s", unbound)
		}
		if strings.EqualFold(item.Text, unbound) {
			continue
		}
		key, err := parseKey(item.Text)
		switch {
		case slices.Contains(a.Keys, key):
		case slices.Contains(fixedKeys(), key):
			return nil, entry.Errorf("%s is fixed, since dialogs need it too; choose another key", key)
		case err != nil:
			return nil, entry.Errorf("%.40q %v", item.Text, err)
		}
		keys = append(keys, key)
	}
	for _, key := range a.Keys {
		if slices.Contains(fixedKeys(), key) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// parseKey turns a key as people write it, such as "Shift+Ctrl+Up", into its name in a ui.Key.
// It gives the name also for a key that exists and cannot be bound.
func parseKey(written string) (string, error) {
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(written, " ", "")), "+")
	base, held := parts[len(parts)-1], parts[:len(parts)-1]
	spellings := map[string]string{"escape": "esc", "return": "enter", "pageup": "pgup", "pagedown": "pgdn"}
	base = cmp.Or(spellings[base], base)
	modifiers, prefix := []string{"ctrl", "alt", "shift"}, ""
	for _, modifier := range modifiers {
		if slices.Contains(held, modifier) {
			prefix += modifier + "+"
		}
	}
	letter, size := utf8.DecodeRuneInString(base)
	character := size > 0 && size == len(base) && unicode.IsPrint(letter)
	named := slices.Contains(strings.Fields(
		"esc enter tab space backspace delete insert up down left right home end pgup pgdn"), base)
	switch key := prefix + base; {
	case slices.ContainsFunc(held, func(modifier string) bool { return !slices.Contains(modifiers, modifier) }),
		!character && !named && !isFunctionKey(base):
		return "", errors.New("is not a key; join ctrl, alt or shift to one with +, as in ctrl+t, alt+enter or f12")
	case prefix == "" && !isFunctionKey(base) && base != "insert", prefix == "shift+" && (character || base == "space"):
		return key, errors.New("is needed for typing; add ctrl or alt")
	case slices.Contains([]string{"ctrl+h", "ctrl+i", "ctrl+m", "ctrl+["}, key):
		return key, errors.New("reaches icode as Backspace, Tab, Enter or Esc; choose another key")
	case prefix == "alt+shift+" && character:
		return "alt+" + strings.ToUpper(base), nil // as terminals send it
	default:
		return key, nil
	}
}

func isFunctionKey(name string) bool {
	number, _ := strconv.Atoi(strings.TrimPrefix(name, "f")) // what is no number fails the comparison
	return 1 <= number && number <= 24 && name == fmt.Sprint("f", number)
}
