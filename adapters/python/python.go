// Package python runs a workflow's functions in the user's own Python. It gives
// that the module chrys.workflows and a worker, which need only the standard library.
package python

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"icode/ports"
)

//go:embed runtime/start.py runtime/icode_worker/*.py runtime/chrys/*.py runtime/chrys/workflows/*.py
var embedded embed.FS

// Pythons implements ports.Pythons.
type Pythons struct {
	Processes ports.Processes
	Files     ports.PrivateFiles
	// Cache is a folder for the module and the worker.
	Cache string
}

// Find implements ports.Pythons.
func (Pythons) Find(path string) (ports.Interpreter, error) {
	candidates := []string{"python3", "python"}
	if runtime.GOOS == "windows" { // where the other two may only offer to install Python
		candidates = []string{"py", "python", "python3"}
	}
	if path != "" {
		candidates = []string{filepath.Join(path, "bin", "python"), filepath.Join(path, "Scripts", "python.exe"), path}
	}
	for _, candidate := range candidates {
		found, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		// Running it to ask for its version would run what may not be trusted yet.
		if info, err := os.Stat(found); err == nil {
			fingerprint := fmt.Sprint(found, " ", info.Size(), " ", info.ModTime().UnixNano(), " ", runtimeDigest())
			return ports.Interpreter{Path: found, Fingerprint: fingerprint}, nil
		}
	}
	if path != "" {
		return ports.Interpreter{}, ports.Faultf(badEnvironment,
			"%s is neither a virtual environment nor an executable; create it, or correct [tool.chrys] python", path)
	}
	return ports.Interpreter{}, ports.Faultf(badEnvironment,
		"workflows need Python 3.9 or later, and there is no python3 on the PATH; install one, "+
			"or name one with [tool.chrys] python. Nothing else in icode needs Python")
}

const badEnvironment = "environment_invalid"

func eachRuntimeFile(use func(name string, content []byte) error) error {
	return fs.WalkDir(embedded, "runtime", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := embedded.ReadFile(name) // it has just been listed
		return use(name, content)
	})
}

func runtimeDigest() string {
	digest := sha256.New()
	_ = eachRuntimeFile(func(name string, content []byte) error {
		_, err := fmt.Fprintf(digest, "%s %d\n%s", name, len(content), content)
		return err
	}) // a hash takes all that is written
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// unpack writes the files that are missing or differ, and gives the worker's script. As a script, unlike
// a command after -c, it keeps the working directory out of the path from which Python imports.
func (p Pythons) unpack() (script string, err error) {
	folder := filepath.Join(p.Cache, runtimeDigest())
	return filepath.Join(folder, "runtime", "start.py"), eachRuntimeFile(func(name string, content []byte) error {
		path := filepath.Join(folder, name)
		if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, content) {
			return nil
		}
		return p.Files.WritePrivate(path, content)
	})
}
