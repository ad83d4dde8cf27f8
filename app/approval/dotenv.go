package approval

import (
	"bytes"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	policy "icode/domain/approval"
	"icode/domain/rollback"
	"icode/domain/secrets"
)

const (
	// The .env files of a repository's packages are looked for this far down, in so many folders.
	dotenvDepth, dotenvFolders = 2, 200
	maxDotenvBytes             = 64 << 10
)

func dotenvNames() []string {
	return strings.Fields(".env .env.local .env.development .env.development.local .env.production " +
		".env.production.local .env.staging .envrc .flaskenv .dev.vars")
}

// projectSecrets returns what lists the credentials that the project's .env files hold now.
func (d Deps) projectSecrets(checkout func() string, dir string) func() []secrets.Secret {
	folders := sync.OnceValue(func() []string { return d.dotenvPlaces(checkout(), dir) })
	return func() (found []secrets.Secret) {
		for _, folder := range folders() {
			var examples map[string]string
			for _, name := range dotenvNames() {
				variables := d.readDotenv(filepath.Join(folder, name))
				if len(variables) > 0 && examples == nil {
					examples = d.readDotenv(filepath.Join(folder, ".env.example"))
				}
				found = append(found, secrets.OfProject(variables, examples, policy.IsSecretVariable)...)
			}
		}
		return found
	}
}

// dotenvPlaces lists the working directory, the project, and the folders near its top that have a .env file.
func (d Deps) dotenvPlaces(project, dir string) []string {
	places, level, looked := []string{dir, project}, []string{project}, 0
	for range dotenvDepth {
		var below []string
		for i := 0; i < len(level) && looked+len(below) < dotenvFolders; i++ {
			below = append(below, d.subfolders(level[i])...)
		}
		level = below[:min(len(below), dotenvFolders-looked)]
		looked += len(level)
		for _, folder := range level {
			if d.isFile(filepath.Join(folder, ".env")) || d.isFile(filepath.Join(folder, ".env.local")) {
				places = append(places, folder)
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func (d Deps) subfolders(folder string) (paths []string) {
	entries, _ := d.Saved.Files.ReadDir(folder) // what icode cannot list, its commands cannot either
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && !strings.HasPrefix(name, ".") && !rollback.Rebuilt(name, func() bool { return true }) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// isFile is false for a pipe, which some password managers put in a .env file's place.
func (d Deps) isFile(path string) bool {
	info, err := d.Saved.Files.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readDotenv gives the variables of a file, which is another program's and so may have lines of other kinds.
func (d Deps) readDotenv(path string) map[string]string {
	if !d.isFile(path) {
		return nil
	}
	file, err := d.Saved.Files.Open(context.Background(), path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxDotenvBytes)) // its start is better than nothing
	// The parser would take the rest of a password with a dollar sign for a variable.
	const standIn = "\x01"
	content = bytes.ReplaceAll(content, []byte("$"), []byte(standIn))
	variables, err := d.ParseDotenv(path, content)
	if err != nil {
		variables = map[string]string{}
		for line := range bytes.Lines(content) {
			variable, _ := d.ParseDotenv(path, line)
			maps.Copy(variables, variable)
		}
	}
	for name, value := range variables {
		variables[name] = strings.ReplaceAll(value, standIn, "$")
	}
	return variables
}
