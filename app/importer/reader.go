package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"icode/app/config"
	"icode/app/jsonfile"
	"icode/app/mcp"
	"icode/app/textfile"
	"icode/ports"
)

const (
	maxFileBytes = 1 << 20
	// maxTOMLBytes is lower, as the parser takes quadratic time over the keys of one table.
	maxTOMLBytes = 256 << 10
	// maxStateBytes is for the one file in which Claude Code keeps its servers among much else.
	maxStateBytes = 64 << 20
)

// setup is what another agent has, in icode's terms.
type setup struct {
	scopes  []*scope // the user's, then those of the project's trusted folders
	rules   rules
	plugins []installedPlugin
	copies  []copied
	left    []string
}

// scope is what applies in one folder of a project, or with no folder everywhere.
type scope struct {
	folder  string
	servers map[string]mcp.Entry
	hooks   []ports.PluginHook
	hasHook map[string]bool // by description
}

// reader gathers a setup. It keeps the first fault.
type reader struct {
	setup
	config *config.Config
	text   func(path string, limit int) (string, error)
	err    error
}

func newReader(ctx context.Context, config *config.Config) *reader {
	return &reader{config: config, text: func(path string, limit int) (string, error) {
		return textfile.ReadProse(ctx, config.Deps.Files, path, limit)
	}}
}

func (r *reader) newScope(folder string) *scope {
	s := &scope{folder: folder, servers: map[string]mcp.Entry{}, hasHook: map[string]bool{}}
	r.scopes = append(r.scopes, s)
	return s
}

// projectScopes gives a scope for each trusted folder, and names those of the places that lie in any other.
func (r *reader) projectScopes(places ...string) (trusted []*scope) {
	for _, folder := range r.config.Project.Folders {
		if folder == r.config.Deps.UserHome {
			continue
		}
		if r.config.Trust.Granted(r.config.Project, folder) {
			trusted = append(trusted, r.newScope(folder))
			continue
		}
		for _, place := range places {
			if path := filepath.Join(folder, place); r.exists(path) {
				r.untrusted(path)
			}
		}
	}
	return trusted
}

func (r *reader) untrusted(what string) {
	r.leave("%s: the project is not trusted; run `icode trust`, and import again", what)
}

func (r *reader) leave(format string, args ...any) {
	r.left = append(r.left, fmt.Sprintf(format, args...))
}

// leaveKeys names the keys of a file that are not among the used ones.
func (r *reader) leaveKeys(path string, all map[string]json.RawMessage, used ...string) {
	isUsed := func(key string) bool { return key == "$schema" || slices.Contains(used, key) }
	if rest := slices.DeleteFunc(sortedKeys(all), isUsed); len(rest) > 0 {
		r.leave("%s: its other settings (%s)", path, strings.Join(rest, ", "))
	}
}

// leavePlaces names those of the files and folders that exist.
func (r *reader) leavePlaces(dir, why string, names ...string) {
	for _, name := range names {
		if path := filepath.Join(dir, name); r.exists(path) {
			r.leave("%s: %s", path, why)
		}
	}
}

func (r *reader) exists(path string) bool {
	_, err := r.config.Deps.Files.Stat(path)
	return err == nil
}

// read gives nothing for a file that does not exist.
func (r *reader) read(path string, limit int) string {
	if !filepath.IsAbs(path) { // there is no home
		return ""
	}
	text, err := r.text(path, limit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.fail(ports.Node{File: path}.Errorf("cannot be read: %v", err))
	}
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// json decodes a file into each of the values.
func (r *reader) json(path string, values ...any) {
	if text := r.read(path, maxFileBytes); text != "" {
		content, err := jsonfile.Standard(path, text)
		r.fail(err)
		r.decode(path, content, values...)
	}
}

// toml decodes a file by way of JSON, so that one set of types serves both.
func (r *reader) toml(path string, values ...any) {
	var table map[string]any
	err := toml.Unmarshal([]byte(r.read(path, maxTOMLBytes)), &table)
	content, unspellable := json.Marshal(table)
	if err != nil || unspellable != nil {
		at := ports.Node{File: path}
		if place, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.Line, _ = place.Position()
		}
		r.fail(at.Errorf("not valid TOML; check the quotes and brackets, and that no key is written twice"))
	}
	r.decode(path, content, values...)
}

func (r *reader) decode(path string, content []byte, values ...any) {
	for _, value := range values {
		if len(content) == 0 {
			return
		}
		err := json.Unmarshal(content, value)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			kind, _, _ := strings.Cut(wrong.Value, " ") // the rest is the value itself
			field := cmp.Or(wrong.Field, "a value")
			r.fail(ports.Node{File: path}.Errorf("%s cannot be a JSON %s; correct it", field, kind))
		} else if err != nil {
			r.fail(ports.Node{File: path}.Errorf("not valid JSON; correct it"))
		}
	}
}

// variables is a mapping whose values people also write as numbers.
type variables map[string]json.RawMessage

func (v variables) texts() map[string]string {
	texts := map[string]string{}
	for name, value := range v {
		text := string(value)
		_ = json.Unmarshal(value, &text) // all but a string stays as written
		texts[name] = text
	}
	return texts
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
