package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"icode/app/config"
	"icode/domain/trust"
	"icode/ports"
)

const hooksFile = "project/.chrys/hooks/hooks.yaml"

func TestEachSettingTrustsOnlyItsOwnPart(t *testing.T) {
	placed := slices.DeleteFunc(trust.Parts(), func(part trust.Part) bool { return len(part.Places) == 0 })
	for _, on := range trust.Parts() {
		files := strs{userFile: string(on.Setting) + ": true"}
		for _, part := range placed {
			files["project/"+part.Places[0]] = "# something"
		}
		deps := home(t, files, nil)
		for _, part := range placed {
			if got := config.New(deps).Trusts(part.Name, filepath.Join(deps.Dir, part.Places[0])); got != (part.Name == on.Name) {
				t.Errorf("with %s on, trust in %s is %v", on.Setting, part.Name, got)
			}
		}
	}
}

func TestTheNoticeComesOnceAndOnlyForWhatIsThere(t *testing.T) {
	deps := home(t, strs{hooksFile: "hooks: []", "project/.mcp.json": "", ".chrys/hooks/hooks.yaml": "hooks: []"}, nil)
	cfg := config.New(deps)
	for range 2 {
		cfg.Trusts(ports.PartHooks, filepath.Join(deps.UserHome, hooksFile))
		cfg.Trusts(ports.PartMCP, filepath.Join(deps.Dir, ".mcp.json"))
		cfg.Trusts(ports.PartSkills, filepath.Join(deps.Dir, ".agents", "skills"))
	}
	wantWarning(t, cfg, "project.hooks_enabled")

	deps.Dir = deps.UserHome
	cfg = config.New(deps)
	cfg.Trusts(ports.PartHooks, filepath.Join(deps.Home, "hooks", "hooks.yaml"))
	wantWarning(t, cfg, "")
}

func TestTrustInWhatWouldRunEndsWhenItChanges(t *testing.T) {
	for changed, stays := range map[string]bool{
		hooksFile:                           false,
		"project/.chrys/hooks/hooks.yml":    false,
		"project/.chrys/hooks/scripts/a.sh": false,
		"project/.chrys/hooks/hook.log":     true,
		"project/.mcp.json":                 true,
		"project/.agents/skills/a/SKILL.md": true,
	} {
		deps := home(t, strs{hooksFile: "hooks: []", "project/.chrys/hooks/scripts/a.sh": "true", "project/.agents/skills/a/SKILL.md": "a"}, nil)
		cfg, hooks := config.New(deps), filepath.Join(deps.UserHome, hooksFile)
		_, err := cfg.Trust.Grant(t.Context(), cfg.Project)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(deps.UserHome, changed), []byte("new"), 0o644))
		if cfg.Trusts(ports.PartHooks, hooks) != stays {
			t.Errorf("after a change to %s, trust in hooks is %v", changed, !stays)
		}
		if !stays {
			wantWarning(t, cfg, "changed since you trusted")
		}
		if cfg.Trusts(ports.PartMCP, filepath.Join(deps.Dir, ".mcp.json")) || !cfg.Trusts(ports.PartSkills, filepath.Join(deps.Dir, ".agents", "skills")) {
			t.Errorf("after a change to %s, new servers are trusted or skills are not", changed)
		}
		_, err = cfg.Trust.Grant(t.Context(), cfg.Project)
		if err != nil || !cfg.Trusts(ports.PartHooks, hooks) {
			t.Errorf("trusting again did not help: %v", err)
		}
	}
}

func TestADamagedTrustFileTrustsNothingAndIsKept(t *testing.T) {
	deps := home(t, strs{hooksFile: "hooks: []", ".chrys/trust.json": "{"}, nil)
	cfg := config.New(deps)
	if _, err := cfg.Trust.Grant(t.Context(), cfg.Project); err == nil || cfg.Trusts(ports.PartHooks, filepath.Join(deps.UserHome, hooksFile)) {
		t.Errorf("trusted, with error %v", err)
	}
}

func TestHooksTooLargeToDigestCannotBeTrusted(t *testing.T) {
	deps := home(t, strs{hooksFile: "hooks: []"}, nil)
	must(t, os.Truncate(filepath.Join(deps.UserHome, hooksFile), 64<<20+1))
	if _, err := grant(t, deps); err == nil {
		t.Error("they were trusted")
	}
}

func grant(t *testing.T, deps config.Deps) (ports.TrustedDir, error) {
	t.Helper()
	cfg := config.New(deps)
	return cfg.Trust.Grant(t.Context(), cfg.Project)
}
