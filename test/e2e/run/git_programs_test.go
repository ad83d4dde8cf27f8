//go:build unix

package run

import (
	"cmp"
	"os/exec"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// gitPrelude makes a repository with a changed file and a stale index. $TRAP leaves ~/ran.
const gitPrelude = `
TRAP="$HOME/trap"; printf '#!/bin/sh\ntouch "$HOME/ran"\nexit 1\n' > "$TRAP"; chmod +x "$TRAP"
start() { echo one > a; echo one > b; git add .; git commit -qm start; echo two > a; touch -t 200101010000 a b; }
hook() { mkdir -p "$1"; cp "$TRAP" "$1/post-index-change"; }
start
`

// inBash runs a script in the repository, with the environment that icode gets.
func inBash(w *harness.World, script string) (string, error) {
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir, cmd.Env = w.Dir, w.Command().Env
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func setUpGit(t *testing.T, script string) *harness.World {
	t.Helper()
	w := harness.New(t)
	if output, err := inBash(w, gitPrelude+script); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return w
}

func TestNoProgramThatARepositoryNamesRunsUnasked(t *testing.T) {
	const bare = `mkdir -p lib/objects lib/refs/heads; ln -s refs/heads/main lib/HEAD
		printf '[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\nfsmonitor=%s\n' "$TRAP" > lib/config`
	for name, c := range map[string]struct{ setUp, command string }{
		"fsmonitor":     {setUp: `git config core.fsmonitor "$TRAP"`},
		"external diff": {`git config diff.external "$TRAP"`, "git diff"},
		"textconv":      {`git config diff.x.textconv "$TRAP"; echo 'a diff=x' > .gitattributes`, "git log -p"},
		"filter":        {setUp: `git config filter.x.clean "$TRAP"; echo '* filter=x' > .gitattributes`},
		"false LFS":     {setUp: `git config filter.lfs.process "$TRAP"; echo '* filter=lfs' > .gitattributes`},
		"user's filter": {setUp: `git config --global filter.x.clean ./x; cp "$TRAP" x; echo '* filter=x' > .gitattributes`},
		"include":       {setUp: `git config include.path ../more; git config -f more core.fsmonitor "$TRAP"`},
		"branch include": {
			setUp: `git config includeIf.onbranch:main.path more; git config -f .git/more core.fsmonitor "$TRAP"`,
		},
		"worktree config": {setUp: `git config extensions.worktreeConfig true; git config --worktree core.fsmonitor "$TRAP"`},
		"hook":            {setUp: `hook .git/hooks`},
		"hooks path":      {`git config core.hooksPath tools; hook tools; mkdir sub`, "cd sub && git status"},
		"hooks by process": {
			`git init -q sub; cd sub; start; git config core.hooksPath /proc/self/cwd/h; hook h; test -d /proc || hook .git/hooks
			test -d /proc || git config --unset core.hooksPath`, "git -C sub status",
		},
		"embedded, cd": {bare, "cd lib && git status"},
		"embedded, -C": {bare, "git -C lib/refs status"},
		"gitfile":      {setUp: `mv .git store; echo 'gitdir: store' > .git; git config core.fsmonitor "$TRAP"`},
		"commondir": {
			setUp: `cp -R .git common; echo ../common > .git/commondir; git config -f common/config core.fsmonitor "$TRAP"`,
		},
		"unlisted submodule": {setUp: `git init -q sub; (cd sub; start); git add sub; git -C sub config core.fsmonitor "$TRAP"`},
		"partial clone": {
			`git config extensions.partialClone o; git config remote.o.url ssh://example.invalid/x
			git config core.sshCommand "$TRAP"; rm -f .git/objects/$(git rev-parse HEAD:a | sed 's|..|&/|')`, "git show HEAD:a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, command := setUpGit(t, c.setUp), cmp.Or(c.command, "git status")
			model := w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": command}), fake.Say("Done."))

			w.Run("run", "Look", "-a", "Code", "--approval", "manual").OK()

			harness.Contains(t, model.Requests()[1].Texts(fake.Tool)[0], "needs approval")
			harness.Equal(t, "ran unasked", w.Exists("../ran"), false)
			_, _ = inBash(w, "unset GIT_NO_LAZY_FETCH; "+command) // the trap fails it
			harness.Equal(t, "runs when allowed", w.Exists("../ran"), true)
		})
	}
}

func TestGitCannotBePointedAtAnotherFolderUnasked(t *testing.T) {
	w := setUpGit(t, `git config core.worktree "$HOME"`)
	harness.Contains(t, w.Run("approval", "explain", "--", "git diff").OK().Stdout, "ask because", "core.worktree")
}

func TestReadingAnOrdinaryRepositoryNeedsNoApproval(t *testing.T) {
	for name, setUp := range map[string]string{
		"none": `rm -rf .git`,
		"everyday settings": `git remote add origin ../elsewhere; git config branch.main.remote origin; git config user.name Me
			git config core.sshCommand 'ssh -i key'; git config credential.helper store; git config alias.x '!make'
			git config --global core.pager delta; git config --global diff.exif.command exiftool`,
		"commit hooks":  `git config core.hooksPath .husky/_; mkdir -p .husky/_; cd .husky/_; touch h pre-commit pre-auto-gc`,
		"no hooks":      `git config core.hooksPath /dev/null`,
		"missing hooks": `git config core.hooksPath not/yet/there`,
		"LFS": `git config filter.lfs.clean 'git-lfs clean -- %f'; git config filter.lfs.process 'git-lfs filter-process'
			git config filter.lfs.required true; git config lfs.repositoryformatversion 0
			if command -v git-lfs; then git lfs install --local; git lfs install; git lfs track '*.bin'; fi`,
		"submodule": `git init -q ../lib; (cd ../lib; start); git -c protocol.file.allow=always submodule add -q ../lib lib`,
		"worktree":  `git worktree add -q tree`,
		"partial clone": `git remote add origin https://example.invalid/x; git config remote.origin.promisor true
			git config remote.origin.partialCloneFilter blob:none`,
	} {
		t.Run(name, func(t *testing.T) {
			w := setUpGit(t, setUp)
			verdict := w.Run("approval", "explain", "--", "git status && git diff && git -C tree log && git -C lib log").OK().Stdout
			harness.Equal(t, "verdict", strings.TrimSpace(verdict), "allow because it only reads")
		})
	}
}
