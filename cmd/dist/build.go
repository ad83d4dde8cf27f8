package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"icode/adapters/completion"
)

// goCommand runs go for the target, and returns what it printed.
func (t target) goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch, "GOAMD64=v1", "GOARM64=v8.0")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

// assemble builds the binary and gathers what goes with it.
func assemble(t target) (release, error) {
	r := release{target: t}
	notices, err := t.notices() // first, as it can fail in a second
	if err != nil {
		return r, err
	}
	binary, err := t.build()
	if err != nil {
		return r, err
	}
	if r.version, r.time, err = stamp(binary.content); err != nil {
		return r, err
	}
	r.files = []file{binary, {"THIRD_PARTY_NOTICES.txt", notices, plain}}
	for _, script := range [][2]string{{"bash", "icode.bash"}, {"zsh", "_icode"}, {"fish", "icode.fish"}} {
		content, err := completion.Script(script[0])
		if err != nil {
			return r, err
		}
		r.files = append(r.files, file{"completions/" + script[1], content, plain})
	}
	manual, err := readManual()
	r.files = append(r.files, manual...)
	return r, err
}

func (t target) build() (file, error) {
	binary := file{name: "icode", mode: executable}
	if t.os == "windows" {
		binary.name += ".exe"
	}
	dir, err := os.MkdirTemp("", "icode-dist-")
	if err != nil {
		return binary, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, binary.name)
	if _, err = t.goCommand("build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", path, "./cmd/icode"); err == nil {
		binary.content, err = os.ReadFile(path)
	}
	return binary, err
}

// stamp reads the version that the binary will report, and its commit's time.
func stamp(binary []byte) (version string, committed time.Time, err error) {
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return "", committed, err
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			committed, err = time.Parse(time.RFC3339, setting.Value)
			return strings.TrimPrefix(info.Main.Version, "v"), committed, err
		}
	}
	return "", committed, fmt.Errorf("the binary has the version %s; build in a git clone", info.Main.Version)
}

func readManual() (files []file, err error) {
	root := os.DirFS(".")
	for _, start := range []string{"README.md", "CHANGELOG.md", "docs"} {
		err = fs.WalkDir(root, start, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(root, name)
			files = append(files, file{name, content, plain})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
