package approval_test

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/domain/approval"
	"icode/ports"
)

func TestWhatIsReadWithoutACallPassesTheChecksOfACall(t *testing.T) {
	p := project(t)
	p.DenyPaths = []string{"private"}
	files := p.Unasked(osfs.Files{})
	for name, want := range map[string]string{
		"README.md": "", ".env.example": "", "out/notes.txt": "",
		".env": "may hold secrets", "innocent": ".env may hold secrets", "hooks/config": "may hold secrets",
		"private/plan.txt": `"private" denies`, "docs/plan": `"private" denies`,
	} {
		path := filepath.Join(p.Dir, name)
		file, err := files.Open(t.Context(), path)
		if err == nil {
			must(t, file.Close())
		}
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
		read := ports.CallInfo{Tool: "read_file", Kind: ports.KindRead, Effects: []ports.Effect{{Kind: ports.EffectRead, Target: path}}}
		if got := decide(p, read, ports.ModeManual); (got.Verdict == approval.Allow) != (err == nil) {
			t.Errorf("%s: read_file gets %+v, but opening it gave %v", name, got, err)
		}
	}
}

func TestWhichFilesHoldSecrets(t *testing.T) {
	p := project(t)
	files := p.Unasked(osfs.Files{})
	for secret, names := range map[bool]string{
		true: `terraform.tfvars prod.auto.tfvars.json terraform.tfstate.backup .dev.vars .env-prod config/secrets.yml
			gcp-service-account.json client_secret_1.json AuthKey.p8 release.keystore .git/modules/lib/config
			.git/worktrees/w/config.worktree ../.bashrc ../.zshrc.local ../.my.cnf ../.psql_history ../.claude.json
			../.cargo/credentials.toml ../.cache/huggingface/token ../.terraform.d/credentials.tfrc.json`,
		false: `example.tfvars terraform.tfvars.example .env-example secrets.go chart/templates/secrets.yaml dotfiles/.bashrc
			config .git/refs/heads/config service_account.go token.go id_rsa.pub cert.pem`,
	} {
		for name := range strings.FieldsSeq(names) {
			if err := files.Check(filepath.Join(p.Dir, name)); (err != nil) != secret {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestWhichVariablesHoldSecrets(t *testing.T) {
	for secret, names := range map[bool]string{
		true:  "MYSQL_PWD PGPASSWORD MONGODB_URI REDIS_URL DATABASE_URL SLACK_WEBHOOK_URL AZURE_STORAGE_CONNECTION_STRING GH_TOKEN",
		false: "PWD OLDPWD PATH HOME BASE_URL KEYBOARD AUTHOR",
	} {
		for name := range strings.FieldsSeq(names) {
			if approval.IsSecretVariable(name) != secret {
				t.Errorf("%s: want %t", name, secret)
			}
		}
	}
}
