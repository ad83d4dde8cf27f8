// Package userfile reads the small files in which users keep their configuration.
package userfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/textfile"
	"icode/ports"
)

// Reader reads files of up to ports.MaxYAMLBytes.
type Reader struct {
	Files ports.Files
	YAML  ports.YAML
}

// Read returns nothing for a file that does not exist.
func (r Reader) Read(path string) ([]byte, error) { return r.ReadInto(&bytes.Buffer{}, path) }

// ReadInto is Read with a buffer for many files. The content lasts until its next use.
func (r Reader) ReadInto(buffer *bytes.Buffer, path string) ([]byte, error) {
	file, err := r.Files.Open(context.Background(), path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, ReadError(path, err)
	}
	defer file.Close()
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(file, ports.MaxYAMLBytes+1)); err != nil {
		return nil, ReadError(path, err)
	}
	if buffer.Len() > ports.MaxYAMLBytes {
		return nil, ports.Node{File: path}.Errorf("the file is larger than %d MiB; shorten it", ports.MaxYAMLBytes>>20)
	}
	return buffer.Bytes(), nil
}

// ReadError names a file that cannot be read, and the cause.
func ReadError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return ports.Node{File: path}.Errorf("cannot be read (%v); check its type and permissions", err)
}

// Parse returns, with an error, what could be made out of the file's identity.
func (r Reader) Parse(path string) (ports.Node, error) {
	content, err := r.Read(path)
	if err != nil || len(content) == 0 {
		return ports.Node{File: path}, err
	}
	document, err := r.YAML.Parse(path, content)
	if err != nil {
		return r.Identity(path, content), err
	}
	return document, nil
}

// Identity picks the name and id out of a profile that does not parse, so that
// selecting it reports the fault and never falls through to another profile.
func (r Reader) Identity(path string, content []byte) ports.Node {
	identity := ports.Node{Kind: ports.NodeMap, File: path}
	text, _ := textfile.Text(content) // a garbled file may still hold its name
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "name:") && !strings.HasPrefix(line, "id:") {
			continue
		}
		if alone, err := r.YAML.Parse(path, []byte(line)); err == nil {
			identity.Fields = append(identity.Fields, alone.Fields...)
		}
	}
	return identity
}

// YAMLFiles lists the YAML files in a folder that are not hidden.
func (r Reader) YAMLFiles(dir string) (paths []string, warnings []ports.Warning) {
	entries, err := r.Files.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warnings = append(warnings, ports.Warnf("invalid_file", "%v", ReadError(dir, err)))
	}
	for _, entry := range entries {
		if IsYAML(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, warnings
}

// IsYAML goes by the file's name.
func IsYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// Real follows the links in a path, as far as it can.
func (r Reader) Real(path string) string {
	if resolved, err := r.Files.Resolve(path); err == nil {
		return resolved
	}
	return path
}
