package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// peer is another agent, from npm.
type peer struct {
	agent         // its command lacks the program
	module string // on npm
	pinned string // the version that is installed if there is none
	glob   string // finds the program in node_modules: the native one, not a launcher
}

func knownPeers() []peer {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return []peer{{
		module: "@openai/codex", pinned: "0.177.4", glob: "@openai/codex-linux-" + arch + "/vendor/*/bin/codex",
		agent: agent{
			name:    "codex",
			command: []string{"exec", "--dangerously-bypass-approvals-and-sandbox", task},
			files: map[string]string{".codex/config.toml": `model = "scripted"
model_provider = "bench"
model_providers.bench = { name = "bench", wire_api = "responses", base_url = "` + modelURL + `" }
analytics.enabled = false
features.plugins = false
check_for_update_on_startup = false
`},
		},
	}, {
		module: "@earendil-works/pi-coding-agent", pinned: "1.11.0", glob: ".bin/pi",
		agent: agent{
			name:    "pi",
			command: []string{"--provider", "bench", "--model", "scripted", "-p", task},
			env:     []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
			files: map[string]string{".pi/agent/models.json": `{"providers": {"bench": {
				"api": "openai-completions", "baseUrl": "` + modelURL + `", "apiKey": "none", "models": [{"id": "scripted"}]}}}`},
		},
	}, {
		module: "opencode-ai", pinned: "1.19.5", glob: "opencode-linux-" + arch + "/bin/opencode",
		agent: agent{
			name:    "opencode",
			command: []string{"run", task},
			env: []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
			},
			files: map[string]string{".config/opencode/opencode.json": `{
				"model": "bench/scripted", "permission": "allow", "share": "disabled", "autoupdate": false,
				"provider": {"bench": {"npm": "@ai-sdk/openai-compatible", "models": {"scripted": {}},
					"options": {"baseURL": "` + modelURL + `", "apiKey": "none"}}}}`},
		},
	}}
}

// find returns the peer as it is installed under a prefix, and its version.
func (p peer) find(prefix string) (agent, string, error) {
	modules := filepath.Join(prefix, "node_modules")
	programs, _ := filepath.Glob(filepath.Join(modules, p.glob)) // a bad pattern finds nothing
	manifest, err := os.ReadFile(filepath.Join(modules, p.module, "package.json"))
	if err != nil || len(programs) == 0 {
		return agent{}, "", fmt.Errorf("%s is not in %s", p.module, modules)
	}
	var installed struct{ Version string }
	err = json.Unmarshal(manifest, &installed)
	p.command = slices.Concat(programs[:1], p.command)
	return p.agent, installed.Version, err
}

// installPeers fetches those that are missing. It runs none of their code.
func installPeers(prefix string) error {
	if _, err := printed("node", "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)"); err != nil {
		return fmt.Errorf("pi needs Node 22 or later; put one first on PATH: %w", err)
	}
	var missing []string
	for _, p := range knownPeers() {
		if _, _, err := p.find(prefix); err != nil {
			missing = append(missing, p.module+"@"+p.pinned)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	_, err := printed("npm", append([]string{"install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"}, missing...)...)
	return err
}

const (
	// iCodeVersion is installed if there is none. The interop tests keep to the one whose manual icode follows.
	iCodeVersion = "0.32.0"
	// iCodeVariable names the bin folder of an iCode that is installed already.
	iCodeVariable = "ICODE_INTEROP_ICODE"
	iCodePrefix   = ".tools/icode-" + iCodeVersion
)

// findICode returns iCode as it is installed in the bin folder of a Python, and its version.
func findICode() (agent, string, error) {
	bin, err := filepath.Abs(cmp.Or(os.Getenv(iCodeVariable), iCodePrefix+"/bin"))
	if err != nil {
		return agent{}, "", err
	}
	records, _ := filepath.Glob(filepath.Join(bin, "../lib/*/site-packages/icode_tui-*.dist-info")) // as in find
	if len(records) == 0 {
		return agent{}, "", fmt.Errorf("iCode is not in %s", bin)
	}
	version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(records[0]), "icode_tui-"), ".dist-info")
	return agent{
		name:    "iCode",
		command: []string{filepath.Join(bin, "icode"), "run", task, "-a", "Code", "-m", "bench", "--json"},
		files: map[string]string{".chrys/models/bench.yaml": `name: bench
provider: openai
model_id: scripted
api_key: none
base_url: ` + modelURL + "\n"},
	}, version, nil
}

// installICode leaves a folder that the user has named as it is.
func installICode() error {
	_, _, err := findICode()
	if err != nil && os.Getenv(iCodeVariable) == "" {
		_, err = printed(".ci/install-icode", iCodePrefix, iCodeVersion)
	}
	return err
}

// isolate runs the race again in a network namespace, where the peers can reach nothing but the model.
func isolate(o options) (t table, err error) {
	self, err := os.Executable()
	if err != nil {
		return t, err
	}
	args := []string{
		"--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh",
		self, "-isolated", "-peers", "-icode", o.binary, "-prefix", o.modules, "-runs", fmt.Sprint(o.runs),
	}
	if os.Geteuid() != 0 {
		args = slices.Insert(args, 0, "--map-root-user")
	}
	output, err := printed("unshare", args...)
	if err != nil {
		return t, err
	}
	return t, json.Unmarshal([]byte(output), &t)
}

// raceInIsolation is the other side of isolate.
func raceInIsolation(o options) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp {
			return fmt.Errorf("the peers run only with loopback alone, and %s is up. Leave out -isolated", i.Name)
		}
	}
	var peers []agent
	var versions []string
	for _, p := range knownPeers() {
		found, version, err := p.find(o.modules)
		if err != nil {
			return err
		}
		peers, versions = append(peers, found), append(versions, p.name+" "+version)
	}
	original, version, err := findICode()
	if err != nil {
		return err
	}
	peers, versions = append(peers, original), append(versions, original.name+" "+version)
	t, err := raceAgainst(peers, o)
	t.Note += " The peers are " + strings.Join(versions, ", ") + "."
	return cmp.Or(err, json.NewEncoder(os.Stdout).Encode(t))
}
