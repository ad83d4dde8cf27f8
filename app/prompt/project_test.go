package prompt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/app/prompt"
	"icode/domain/approval"
	"icode/ports"
)

func TestWhichFilesJoinThePrompt(t *testing.T) {
	for _, c := range []struct {
		name    string
		files   map[string]string // "-> target" makes a link
		memory  ports.MemoryPaths
		want    string
		warning string
	}{{
		name:  "the user's own, then from the repository root down",
		files: map[string]string{"home/AGENTS.md": "own", "AGENTS.md": "above", "repo/.git": "", "repo/AGENTS.md": "root", "repo/pkg/AGENTS.md": "pkg"},
		want:  "own root pkg",
	}, {
		name:  "CLAUDE.md only where there is no AGENTS.md",
		files: map[string]string{"repo/.git": "", "repo/AGENTS.md": "root", "repo/CLAUDE.md": "no", "repo/pkg/CLAUDE.md": "pkg"},
		want:  "root pkg",
	}, {
		name:  "outside a repository, only the working directory",
		files: map[string]string{"repo/AGENTS.md": "no", "repo/pkg/agents.md": "\ufeffone\r\ntwo\r\n"},
		want:  "one\ntwo",
	}, {
		name:    "a link out of the repository is not followed",
		files:   map[string]string{"secret.md": "key", "repo/.git": "", "repo/AGENTS.md": "-> ../secret.md", "repo/pkg/AGENTS.md": "-> ../notes.md", "repo/notes.md": "notes"},
		want:    "notes",
		warning: "leads outside",
	}, {
		name: "memory files, then folders level by level, each once",
		files: map[string]string{
			"repo/pkg/AGENTS.md": "guide", "repo/pkg/z.txt": "z", "repo/pkg/d/b.md": "b", "repo/pkg/d/code.go": "no",
			"repo/pkg/d/a/c.md": "c", "repo/pkg/d/a/a/d.md": "d", "repo/pkg/d/a/a/a/deep.md": "no",
		},
		memory: ports.MemoryPaths{Files: []string{"AGENTS.md", "z.txt", "absent.md"}, Folders: []string{"d"}},
		want:   "guide z b c d",
	}, {
		name:    "a relative path stays in the working directory",
		files:   map[string]string{"repo/up.md": "no", "home/mine.md": "mine"},
		memory:  ports.MemoryPaths{Files: []string{"../up.md", "~/mine.md"}},
		want:    "mine",
		warning: "up.md: it leads outside",
	}, {
		name:  "CLAUDE.local.md follows either",
		files: map[string]string{"repo/pkg/AGENTS.md": "shared", "repo/pkg/CLAUDE.local.md": "mine"},
		want:  "shared mine",
	}, {
		name: "imports follow their file, from its folder, each once",
		files: map[string]string{
			"repo/pkg/CLAUDE.md": "See @d/a.md, (@my\\ b.txt).", "repo/pkg/d/a.md": "@c.md @../CLAUDE.md",
			"repo/pkg/d/c.md": "c", "repo/pkg/my b.txt": "b",
		},
		want: "See @d/a.md, (@my\\ b.txt). @c.md @../CLAUDE.md c b",
	}, {
		name:  "code, addresses and people are no imports",
		files: map[string]string{"repo/pkg/CLAUDE.md": "`@a.md` me@a.md @alice\n```\n@a.md\n```", "repo/pkg/a.md": "no"},
		want:  "`@a.md` me@a.md @alice\n```\n@a.md\n```",
	}, {
		name: "only the user's own file imports from outside the project",
		files: map[string]string{
			"home/AGENTS.md": "@../mine.md", "mine.md": "mine", "home/private.md": "no",
			"repo/pkg/CLAUDE.local.md": "@~/private.md @link.md", "repo/pkg/link.md": "-> ../../home/private.md",
		},
		want:    "@../mine.md mine @~/private.md @link.md",
		warning: "leads outside",
	}, {
		name:    "a sensitive file is not imported",
		files:   map[string]string{"repo/pkg/AGENTS.md": "@.env", "repo/pkg/.env": "no"},
		want:    "@.env",
		warning: "only with approval",
	}, {
		name:    "a missing import",
		files:   map[string]string{"repo/pkg/AGENTS.md": "@gone.md"},
		want:    "@gone.md",
		warning: "there is no file",
	}, {
		name: "imports five deep",
		files: map[string]string{
			"repo/pkg/AGENTS.md": "@1", "repo/pkg/1": "@2", "repo/pkg/2": "@3", "repo/pkg/3": "@4", "repo/pkg/4": "@5",
			"repo/pkg/5": "@6", "repo/pkg/6": "no",
		},
		want:    "@1 @2 @3 @4 @5 @6",
		warning: "5 deep",
	}, {
		name:    "a large import costs only itself",
		files:   map[string]string{"repo/pkg/AGENTS.md": "@big @a", "repo/pkg/big": strings.Repeat("x", 200_000), "repo/pkg/a": "a"},
		want:    "@big @a a",
		warning: "64 KiB",
	}, {
		name:    "no encoding is guessed",
		files:   map[string]string{"home/AGENTS.md": "\xff\xfeo\x00k\x00", "repo/pkg/AGENTS.md": "caf\xe9", "repo/pkg/CLAUDE.local.md": "n\x00o\x00"},
		want:    "ok",
		warning: "save it as UTF-8",
	}, {
		name:    "only text",
		memory:  ports.MemoryPaths{Files: []string{"data.json"}},
		warning: "only .md and .txt",
	}, {
		name:    "the file that overflows and all after it are skipped",
		files:   map[string]string{"repo/pkg/a.md": "a", "repo/pkg/big.md": strings.Repeat("x", 140_000), "repo/pkg/c.md": "c"},
		memory:  ports.MemoryPaths{Files: []string{"a.md", "big.md", "c.md"}},
		want:    "a",
		warning: "big.md: instruction files may total 35,000 tokens",
	}} {
		t.Run(c.name, func(t *testing.T) {
			root := tree(t, c.files)
			machine := prompt.Machine{Home: filepath.Join(root, "home"), UserHome: filepath.Join(root, "home")}
			dir := filepath.Join(root, "repo", "pkg")
			files := approval.Policy{Dir: dir, Home: machine.Home, UserHome: machine.UserHome}.Unasked(osfs.Files{})
			project, warnings := prompt.LoadProject(
				t.Context(), files, machine, dir, ports.InstructionFiles{}, c.memory)
			var texts []string
			for _, file := range project.Files {
				texts = append(texts, file.Text)
			}
			if got := strings.Join(texts, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if (c.warning == "") != (len(warnings) == 0) || (len(warnings) > 0 && !strings.Contains(warnings[0].Message, c.warning)) {
				t.Errorf("warnings %v, want %q", warnings, c.warning)
			}
		})
	}
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, link := strings.CutPrefix(content, "-> "); err == nil && link {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}
