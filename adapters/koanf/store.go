// Package koanf merges the layers of settings and keeps the files they live in.
package koanf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/joho/godotenv"
	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"
	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"icode/ports"
)

// Store implements ports.SettingsStore.
type Store struct {
	Files ports.Files
}

// Merge lays each layer over those before it.
func (Store) Merge(layers ...[]ports.Setting) map[string]ports.Setting {
	// koanf deep-copies what it holds by reflection, which is slow for structs,
	// so it is given each setting's place in all.
	var all []ports.Setting
	tree := koanf.New(".")
	for _, layer := range layers {
		places := make(map[string]any, len(layer))
		for _, setting := range layer {
			places[setting.Key] = len(all)
			all = append(all, setting)
		}
		if len(places) > 0 {
			_ = tree.Load(confmap.Provider(places, "."), nil) // loading a map cannot fail
		}
	}
	merged := map[string]ports.Setting{}
	for _, key := range tree.Keys() {
		merged[key] = all[tree.Int(key)]
	}
	return merged
}

// ParseDotenv reads lines of NAME=value.
func (Store) ParseDotenv(file string, content []byte) (map[string]string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, ports.Node{File: file}.Errorf("not readable as text; save the file as UTF-8")
	}
	variables, err := godotenv.UnmarshalBytes(append(text, '\n'))
	if err != nil {
		// The library's message quotes the rest of the file, secrets and all.
		return nil, ports.Node{File: file, Line: badLine(text)}.Errorf("not a line of NAME=value; correct it, and close any quotes")
	}
	return variables, nil
}

// badLine numbers the first line that does not parse alone.
func badLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(append(text, '\n')) {
		number++
		if _, err := godotenv.UnmarshalBytes(line); err != nil {
			break
		}
	}
	return number
}

// Update writes through links, keeps a file's mode, and makes a new file private.
func (s Store) Update(ctx context.Context, path string, change func() ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return saveError(path, err)
	}
	// The lock is a file of its own, since saving replaces the other.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return cmp.Or(ctx.Err(), saveError(path, err))
	}
	defer lock.Close()

	content, err := change()
	if err != nil || content == nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.replace(path, content); err != nil {
		return saveError(path, err)
	}
	return nil
}

func (s Store) replace(path string, content []byte) error {
	target, err := s.Files.Resolve(path)
	if err != nil {
		return err
	}
	// A rename would replace even a file that its owner has made read-only.
	if file, err := os.OpenFile(target, os.O_WRONLY, 0); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(content))
}

func saveError(path string, err error) error {
	return ports.Errorf(ports.CodeStorage, "Cannot save %s: %w. Check that it and its folder can be written.", path, err)
}
