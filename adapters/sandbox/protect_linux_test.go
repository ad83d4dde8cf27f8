package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/ports"
	"icode/test/harness"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == ChildCommand {
		os.Exit(Child(os.Args[2:]))
	}
	m.Run()
}

// system is a machine that grants only some kinds of namespace.
type system struct {
	ports.Processes
	grants func(userNamespace bool) bool
}

func (s system) Start(spec ports.ProcessSpec) (ports.Process, error) {
	if strings.Contains(spec.Argv[2], `"Mounts":[`) && !s.grants(spec.UserNamespace) {
		return nil, errors.ErrUnsupported
	}
	return s.Processes.Start(spec)
}

func anyNamespace(bool) bool { return true }

// ground is a folder with the checkout main and its worktree tree.
type ground struct {
	*testing.T
	dir string
	env []string
}

func newGround(t *testing.T) ground {
	if err := enforceable(); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	g := ground{T: t, dir: t.TempDir()}
	g.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.dir}
	g.outside(`git config --global user.name T && git config --global user.email t@example.com
		git init -q main && cd main && mkdir -p src .git/hooks && touch src/a && git add . && git commit -qm first
		git worktree add -q ../tree && git init -q --bare .git/modules/lib/sub`)
	return g
}

func (g ground) outside(script string) {
	g.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = g.dir, g.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		g.Fatalf("%v: %s", err, output)
	}
}

// confine returns a way to run scripts in a project, which reports their success,
// and whether they get mounts.
func (g ground) confine(project string, grants func(bool) bool, more ...string) (func(string) bool, bool) {
	dir := filepath.Join(g.dir, project)
	box, err := Sandbox{Processes: system{proc.New(), grants}, Files: osfs.Files{}, UserHome: g.dir}.
		Confine(ports.Limits{Writable: append(more, dir), Projects: []string{dir}})
	harness.Must(g, err)
	return func(script string) bool {
		spec := ports.ProcessSpec{Argv: []string{"sh", "-ec", script}, Dir: dir, Stdout: g.Output()}
		spec.Env, spec.OwnEnv = g.env, true
		process, err := box.Processes.Start(spec)
		harness.Must(g, err)
		return process.Exit().Code == 0
	}, len(box.Warnings) == 0
}

func TestGitsAndOurSettingsCannotBeChangedReplacedOrCreated(t *testing.T) {
	for name, grants := range map[string]func(bool) bool{
		"any namespace":    anyNamespace,
		"a user namespace": func(user bool) bool { return user },
		"no namespace":     func(bool) bool { return false },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGround(t)
			g.outside("cd main; mkdir scripts; cd .git/modules/lib/sub; rm -r hooks; ln -s ../../../../scripts hooks")
			run, _ := g.confine("main", grants, g.dir)
			for _, script := range []string{
				"echo x > .git/hooks/pre-commit", "echo x >> .git/config", "git config core.pager x", "rm .git/config",
				"mv .git/hooks .git/old", "mv .git old", "cd ..; mv main old", "ln .git/config src/config",
				"mkdir -p .chrys; echo x > .chrys/settings.yaml", "rmdir .chrys",
				"echo x >> .git/modules/lib/sub/config", "mv .git/modules/lib .git/modules/old",
				"rm .git/modules/lib/sub/hooks", "echo x > scripts/pre-commit",
				"echo x > .git/worktrees/tree/commondir",
				"umount .git/config", "mount -o remount,bind,rw .git/config",
				`[ $((0x$(sed -n 's/^CapPrm:\s*//p' /proc/self/status) >> 21 & 1)) = 1 ] && [ -e .chrys ]`,
			} {
				harness.Equal(t, script, run(script), false)
			}
			run("echo ../src > .git/commondir")
			g.outside("test ! -e main/.git/commondir")
			harness.Equal(t, "ordinary work", run("echo x > src/a; mkdir src/b; mv src/a src/b"), true)
		})
	}
}

func TestGitCommitsFromACheckoutItsSubfolderAndAWorktree(t *testing.T) {
	g := newGround(t)
	for _, project := range []string{"main", "main/src", "tree"} {
		run, mounted := g.confine(project, anyNamespace)
		if !mounted {
			t.Skip("this system allows no namespaces")
		}
		harness.Equal(t, project, run("touch new; git add new; git commit -qm more"), true)
		harness.Equal(t, project+": a hook", run(`echo x > "$(git rev-parse --git-path hooks)/pre-commit"`), false)
	}
	run, _ := g.confine("tree", anyNamespace)
	harness.Equal(t, "the pointer", run("echo 'gitdir: src' > .git"), false)
	harness.Equal(t, "the other checkout", run("touch ../main/src/b"), false)
}

func TestAForgedGitFileOpensNothing(t *testing.T) {
	g := newGround(t)
	for _, target := range []string{"../main/.git", "../main/.git/worktrees/tree", "../main/.git/modules/lib/sub"} {
		g.outside("mkdir -p forged; echo 'gitdir: " + target + "' > forged/.git")
		run, _ := g.confine("forged", anyNamespace)
		harness.Equal(t, target, run("touch "+target+"/new"), false)
	}
}

func TestANestedRepositorysHooksAndSettingsCannotBeChanged(t *testing.T) {
	g := newGround(t)
	g.outside("git init -q main/third/party")
	run, mounted := g.confine("main", anyNamespace)
	for _, script := range []string{"echo x > .git/hooks/pre-commit", "git config core.pager x", "mv .git old"} {
		harness.Equal(t, script, run("cd third/party; "+script), false)
	}
	harness.Equal(t, "a commit", run("cd third/party; touch a; git add a; git commit -qm a"), mounted)
}

func TestAPlaceholderGoesWithTheLastProgramThatNeedsIt(t *testing.T) {
	g := newGround(t)
	g.outside("mkdir tree/.chrys") // the user's own
	start := func(project string) ports.Process {
		dir := filepath.Join(g.dir, project)
		box, err := Sandbox{Processes: proc.New(), Files: osfs.Files{}, UserHome: g.dir}.
			Confine(ports.Limits{Writable: []string{dir}, Projects: []string{dir}})
		harness.Must(t, err)
		if len(box.Warnings) > 0 {
			t.Skip("this system allows no namespaces")
		}
		process, err := box.Processes.Start(ports.ProcessSpec{Argv: []string{"sleep", "600"}, Dir: dir})
		harness.Must(t, err)
		t.Cleanup(process.Stop)
		return process
	}
	first, second := start("main"), start("main")
	start("tree").Stop()

	first.Stop()
	g.outside("test -d main/.chrys")
	second.Stop()
	g.outside("test ! -e main/.chrys; test -d tree/.chrys")
}
