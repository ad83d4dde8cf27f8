// Package koanf merges the layers of settings, and reads .env files.
package koanf

import (
	"bytes"

	"github.com/joho/godotenv"
	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"icode/ports"
)

// Store implements ports.SettingsStore.
type Store struct{}

// Merge lays each layer over those before it.
func (Store) Merge(layers ...[]ports.Setting) map[string]ports.Setting {
	// koanf deep-copies what it holds by reflection, which is slow. So it is spared the
	// first and largest layer, and of the others is given each setting's place in all.
	var all []ports.Setting
	tree, merged := koanf.New("."), map[string]ports.Setting{}
	for i, layer := range layers {
		if i == 0 {
			merged = make(map[string]ports.Setting, len(layer))
			for _, setting := range layer {
				merged[setting.Key] = setting
			}
			continue
		}
		places := make(map[string]any, len(layer))
		for _, setting := range layer {
			places[setting.Key] = len(all)
			all = append(all, setting)
		}
		if len(places) > 0 {
			_ = tree.Load(confmap.Provider(places, "."), nil) // loading a map cannot fail
		}
	}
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
