package approval_test

import (
	"os"
	"path/filepath"
	"testing"

	"icode/adapters/osfs"
	"icode/adapters/shellparse"
	"icode/app/tools/catalog"
	"icode/domain/approval"
	"icode/ports"
)

// project is plainProject with some links.
func project(t testing.TB) approval.Policy {
	p := plainProject(t)
	links := map[string]string{"innocent": ".env", "out": "../other", "hooks": ".git", "docs/plan": "../private/plan.txt"}
	for name, target := range links {
		link := filepath.Join(p.Dir, name)
		_ = os.Symlink(filepath.FromSlash(target), link) // Wine reports success, and makes nothing
		if _, err := os.Lstat(link); err != nil {
			t.Skip("this system makes no links")
		}
	}
	return p
}

// plainProject is the policy of a repository on a real disk, in a home folder of its own.
func plainProject(t testing.TB) approval.Policy {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	dir := filepath.Join(home, "project")
	for _, name := range []string{
		".git/config", ".env", ".env.example", "README.md", "main.go", "package.json", "src/a.go", "src/b.go", "docs/guide.md",
		"deploy/credentials.json", "odd/-oout", "bare/HEAD", "private/plan.txt", "../.ssh/id_rsa", "../.chrys/models/m.yaml", "../other/notes.txt",
	} {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, nil, 0o644))
	}
	return approval.Policy{
		Tools: catalog.Tools(),
		Dir:   dir, UserHome: home, Home: filepath.Join(home, ".chrys"),
		Disk: osfs.Files{}, Parser: shellparse.Parser{}, Repositories: repositories{},
	}
}

// repositories finds risk in a folder named bare, and otherwise what it is given.
type repositories struct {
	risks   []ports.GitRisk
	tracked []string
	former  []string
}

func (r repositories) Risks(dir string, tracked func(string)) []ports.GitRisk {
	if filepath.Base(dir) == "bare" {
		return []ports.GitRisk{{Reason: "it is bare"}}
	}
	for _, path := range r.tracked {
		if tracked != nil {
			tracked(path)
		}
	}
	return r.risks
}

func (r repositories) History(_ string, each func(string)) error {
	for _, path := range append(r.former, r.tracked...) {
		each(path)
	}
	return nil
}

func (repositories) IsFile(_, object string) bool { return object == "f11e" }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bash(line string) ports.CallInfo {
	return ports.CallInfo{Tool: "bash", Kind: ports.KindShell, Effects: []ports.Effect{{Kind: ports.EffectExec, Target: line}}}
}

func decide(p approval.Policy, call ports.CallInfo, mode ports.ApprovalMode, rules ...string) approval.Decision {
	return p.Decide(call, mode, func() []string { return rules })
}

func expect(t *testing.T, what string, got approval.Decision, want approval.Verdict) {
	t.Helper()
	if got.Verdict != want || got.Reason == "" {
		t.Errorf("%q: got %+v, want %s", what, got, want)
	}
}
