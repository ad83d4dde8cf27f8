//go:build unix

package run

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/domain/secrets"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestUndosCopiesAreAsSecretAsTheFiles(t *testing.T) {
	for name, c := range map[string]struct{ file, settings, mode, refusal string }{
		"a secret file": {"prod.tfvars", "", "manual", "may hold secrets"},
		"a denied file": {"plan.txt", "approval: {deny_paths: [plan.txt]}\n", "bypass", "approval.deny_paths"},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			root := t.TempDir()
			w.Setenv("CHRYS_SESSION_ROOT_DIR", root)
			w.Write(c.file, "hush-old\n")
			w.Write("change.sh", "echo hush-new > "+c.file)
			w.Model(fake.Chat, e2e.Bash("sh change.sh"), fake.Say("Done."))
			w.Run(e2e.Task("Go")...).OK()
			store := filepath.Join(root, "sessions")
			blobs, _ := filepath.Glob(filepath.Join(store, "workspaces", "*", "blobs*"))
			harness.Contains(t, w.Read(blobs[0]), "hush-old")
			model := w.Model(fake.Chat, e2e.ReadFile(blobs[0]), e2e.Bash("grep -ra hush "+store),
				e2e.Bash("cd "+store+" && cat */snapshots/*"), e2e.Bash("cat "+store+"/sessions.db-wal"),
				fake.Call("grep", fake.Args{"pattern": "hush", "path": root}), fake.Say("Done."))
			w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\n"+c.settings)

			w.Run(e2e.Task("Go", "--approval", c.mode)...).OK()

			results := e2e.ToolResults(t, model, 5)
			for _, result := range results[:4] {
				harness.Contains(t, result, c.refusal)
			}
			harness.Lacks(t, strings.Join(results, "\n"), "hush-")
		})
	}
}

func TestASecretFileThatIsOnlyInTheHistoryIsNotPrintedUnasked(t *testing.T) {
	w := setUpGit(t, `echo hush-old > prod.env; git add .; git commit -qm add; git rm -q prod.env; git commit -qm drop`)
	hashes, err := inBash(w, "git rev-parse HEAD~:prod.env HEAD")
	harness.Must(t, err)
	file, commit, _ := strings.Cut(hashes, "\n")
	model := w.Model(fake.Chat,
		e2e.Bash("git log -p | grep hush"), e2e.Bash("git show "+file), e2e.Bash("git show "+commit), fake.Say("Done."))

	w.Run(e2e.Task("Go", "--approval", "manual")...).OK()

	results := e2e.ToolResults(t, model, 3)
	harness.Contains(t, results[0], "prod.env may hold secrets")
	harness.Contains(t, results[1], "prod.env may hold secrets")
	harness.Contains(t, results[2], secrets.Mask("a change to prod.env"))
}

func TestTheCredentialsInAProjectsDotenvFilesAreMasked(t *testing.T) {
	w := harness.New(t)
	w.Write(".env", "\ufeffAPI_TOKEN=hush-top-1\r\nJWT_SECRET=change-me-1\r\nTOKEN_TTL=86400000\r\nAPP=my-app-name\r\n")
	w.Write(".env.example", "JWT_SECRET=change-me-1\n")
	w.Write(".envrc", "use flake\nexport DB_PASSWORD=hush$DIRENV-2\nexport GH_TOKEN=$OTHER_TOKEN\n")
	w.Write("apps/api/.env.local", "STRIPE_KEY=hush-package-3\n")
	w.Write("app.log", "hush-top-1 hush$DIRENV-2 hush-package-3 change-me-1 86400000 my-app-name $OTHER_TOKEN\n")
	model := w.Model(fake.Chat, e2e.Bash("cat app.log"), e2e.ReadFile("app.log"),
		e2e.Bash("echo NEW_TOKEN=hush-later-$((2*2)) | tee .env.local"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 3)
	want := secrets.Mask("API_TOKEN") + " " + secrets.Mask("DB_PASSWORD") + " " + secrets.Mask("STRIPE_KEY") +
		" change-me-1 86400000 my-app-name $OTHER_TOKEN"
	harness.Contains(t, results[0], want)
	harness.Contains(t, results[1], want)
	harness.Contains(t, results[2], secrets.Mask("NEW_TOKEN"))
}
