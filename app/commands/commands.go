// Package commands reads prompt commands from Markdown files.
package commands

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"icode/app/frontmatter"
	"icode/app/textfile"
	"icode/domain/clip"
	"icode/ports"
)

const (
	maxFileBytes     = 256 << 10
	maxFiles         = 1000
	maxDepth         = 8
	maxNameBytes     = 100
	descriptionChars = 240
)

// Root is a folder of commands, or one file.
type Root struct {
	Path string
	// Plugin, if set, prefixes the names.
	Plugin *ports.Plugin
	// Shortcuts says that its files number their arguments as iCode does.
	Shortcuts bool
	// NamedByPath ignores the key name, as Claude Code does, whose files may have a title there.
	NamedByPath bool
}

// Reader reads commands, and gathers a warning for each file that it skips.
type Reader struct {
	Files ports.Files
	YAML  ports.YAML
	// Fill completes the text of a plugin's command.
	Fill     func(text string, plugin ports.Plugin) string
	Warnings []ports.Warning
	// Beaten is the files that lost to another of the same name.
	Beaten []ports.SkippedFile
}

// Read lists the commands by name. Of two with one name, the later root's wins.
func (r *Reader) Read(roots []Root) []ports.PromptCommand {
	byName := map[string]ports.PromptCommand{}
	for _, root := range roots {
		paths := r.list(root.Path, 0, map[string]bool{})
		if len(paths) > maxFiles {
			r.skip(ports.Node{File: root.Path}.Errorf("only its first %d commands are read; remove some", maxFiles))
		}
		for _, path := range paths[:min(len(paths), maxFiles)] {
			command, err := r.read(root, path)
			if err != nil {
				r.skip(err)
				continue
			}
			if weaker, found := byName[command.Name]; found {
				reason := "the command " + command.Name + " in " + path + " has priority"
				r.Beaten = append(r.Beaten, ports.SkippedFile{Path: weaker.Path, Reason: reason})
			}
			byName[command.Name] = command
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b ports.PromptCommand) int { return cmp.Compare(a.Name, b.Name) })
}

func (r *Reader) skip(err error) {
	r.Warnings = append(r.Warnings, ports.Warnf("command_skipped", "A command is skipped: %v", err))
}

// list follows links to folders, and enters each folder once.
func (r *Reader) list(dir string, depth int, seen map[string]bool) (paths []string) {
	entries, err := r.Files.ReadDir(dir)
	if err != nil && isMarkdown(dir) {
		return []string{dir}
	}
	if len(entries) == 0 {
		return nil
	}
	target, _ := r.Files.Resolve(dir) // it has just been listed
	if seen[target] || len(seen) >= maxFiles {
		return nil
	}
	seen[target] = true
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.', name == "node_modules", strings.EqualFold(name, "README.md"):
		case !entry.IsDir() && isMarkdown(name):
			paths = append(paths, filepath.Join(dir, name))
		case !entry.Type().IsRegular() && depth < maxDepth:
			paths = append(paths, r.list(filepath.Join(dir, name), depth+1, seen)...)
		}
	}
	return paths
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

func (r *Reader) read(root Root, path string) (command ports.PromptCommand, err error) {
	text, err := textfile.ReadProse(context.Background(), r.Files, path, maxFileBytes)
	if err != nil {
		return command, ports.Node{File: path}.Errorf("cannot be read: %v", err)
	}
	if strings.TrimSpace(text) == "" {
		return command, ports.Node{File: path}.Errorf("the file is empty; write the prompt in it")
	}
	document, err := frontmatter.Parse(r.YAML, path, []byte(strings.ReplaceAll(text, "\r", "\n")))
	if err != nil {
		return command, err
	}
	fields := document.Fields
	for i := range fields.Fields {
		fields.Fields[i].Name = strings.ToLower(fields.Fields[i].Name)
	}
	var d ports.Decoder
	command = ports.PromptCommand{Name: name(&d, root, path, fields.Get("name")), Path: path, Body: document.Body()}
	first, _, _ := strings.Cut(command.Body, "\n")
	command.Description = clip.Line(cmp.Or(d.Text(fields.Get("description")), strings.TrimLeft(first, "# ")), descriptionChars)
	command.Arguments = strings.Fields(strings.ReplaceAll(strings.Join(d.Texts(fields.Get("arguments")), " "), ",", " "))
	hint := fields.Get("argument-hint")
	for _, item := range hint.Items { // YAML takes [file] for a list
		hint.Text += " [" + item.Text + "]"
	}
	command.Hint = clip.Line(strings.TrimSpace(hint.Text), descriptionChars)
	command.Shortcut, command.Unused = root.Shortcuts, unusedKeys(fields)
	command.Agent, command.Model = d.Text(fields.Get("agent")), d.Text(fields.Get("model"))
	if strings.EqualFold(command.Model, "inherit") {
		command.Model = ""
	}
	if command.Body == "" {
		d.Fail(ports.Node{File: path}, "it has no prompt; write one below the frontmatter")
	}
	if root.Plugin != nil {
		command.Name, command.Body = root.Plugin.Name+":"+command.Name, r.Fill(command.Body, *root.Plugin)
	}
	return command, d.Err
}

func unusedKeys(fields ports.Node) (unused []string) {
	// No model invokes a command, so the last one always holds.
	used := []string{"name", "description", "arguments", "argument-hint", "agent", "model", "disable-model-invocation"}
	for _, field := range fields.Fields {
		if !slices.Contains(used, field.Name) {
			unused = append(unused, clip.Line(field.Name, maxNameBytes))
		}
	}
	return unused
}

func name(d *ports.Decoder, root Root, path string, written ports.Node) string {
	relative := strings.TrimPrefix(path, root.Path+string(filepath.Separator))
	if relative == path {
		relative = filepath.Base(path)
	}
	parts := strings.Split(filepath.ToSlash(strings.TrimSuffix(relative, filepath.Ext(path))), "/")
	if text := d.Text(written); text != "" && !root.NamedByPath {
		parts = []string{text}
	}
	joined := strings.Join(parts, "")
	if len(joined) > maxNameBytes || strings.ContainsAny(joined, `/\:`) || strings.ContainsFunc(joined, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		d.Fail(written, "the name %.60q is not allowed; use up to %d bytes with no space, slash or colon", joined, maxNameBytes)
	}
	return strings.ToLower(strings.Join(parts, ":"))
}
