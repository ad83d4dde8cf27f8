package hooks

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"icode/app/pattern"
	"icode/app/textfile"
	"icode/app/tools/catalog"
	"icode/domain/hooks"
	"icode/domain/profile"
	"icode/ports"
)

// Source is a hooks file.
type Source struct {
	Path string
	// Folder is the one above the working directory that holds the file, if it lies there.
	Folder string
	// Trusted, if set, is asked before the file is read and before each of its
	// hooks runs, since an agent can change a project's scripts at any time.
	Trusted func() bool
}

func (s Source) trusted() bool { return s.Trusted == nil || s.Trusted() }

// Sources lists the project's hooks files, the nearest first, and the user's, where they exist.
func Sources(files ports.Files, config ports.Config, scope hooks.Scope) []Source {
	var sources []Source
	for _, folder := range slices.Backward(config.Places(".")) {
		path := fileIn(files, filepath.Join(folder, ".chrys", "hooks"))
		if path == "" {
			continue
		}
		source := Source{Path: path, Trusted: func() bool { return config.Trusts(ports.PartHooks, path) }}
		if folder != scope.Dir {
			source.Folder = folder
		}
		sources = append(sources, source)
	}
	if path := fileIn(files, filepath.Join(scope.Home, "hooks")); path != "" {
		sources = append(sources, Source{Path: path})
	}
	return sources
}

// scopeOf is the scope as a hook sees it: one from a folder above means what it means there.
func (e *executor) scopeOf(hook hooks.Hook) hooks.Scope {
	scope := e.scope
	scope.Folder, scope.Resolve = e.sources[hook.File].Folder, e.Files.Resolve
	scope.IgnoresCase = ports.IgnoresCase
	if scope.Folder == "" {
		return scope
	}
	if dir, err := e.Files.Resolve(scope.Dir); err == nil {
		scope.Below, _ = filepath.Rel(scope.Folder, dir) // both are absolute
	}
	return scope
}

func fileIn(files ports.Files, dir string) string {
	if info, err := files.Stat(dir); err != nil || !info.IsDir() {
		return ""
	}
	for _, name := range []string{"hooks.yaml", "hooks.yml", "hooks.json"} {
		path := filepath.Join(dir, name)
		if _, err := files.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

// load reads the sources. A broken one is an error, since it may hold a guard.
func (r *Runner) load(sources []Source) (warnings []ports.Warning, err error) {
	var files []hooks.File
	r.sources = map[string]Source{}
	for _, source := range sources {
		if !source.trusted() {
			continue
		}
		file, more, err := read(r.Deps, source.Path)
		if err != nil {
			return nil, ports.Errorf(ports.CodeInvalidInput, "No agent starts until this hooks file is corrected: %w", err)
		}
		files, warnings, r.sources[source.Path] = append(files, file), append(warnings, more...), source
	}
	r.set = hooks.Merge(files)
	return warnings, nil
}

func read(deps Deps, path string) (hooks.File, []ports.Warning, error) {
	text, err := textfile.Read(context.Background(), deps.Files, path, ports.MaxYAMLBytes)
	if err != nil {
		return hooks.File{}, nil, ports.Node{File: path}.Errorf("cannot be read: %v", cause(err))
	}
	document, err := deps.YAML.Parse(path, []byte(text))
	if err != nil {
		return hooks.File{}, nil, err
	}
	return hooks.Parse(document, hooks.Checks{
		Compile: pattern.Compile, Tools: catalog.Tools(), Kind: profile.CheckToolKind, Name: profile.CheckToolName,
	})
}

// cause drops the path from a file error, for messages that have named it.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
