// Package lsp holds the rules for language servers: which one serves a file,
// positions in text, which errors an edit introduced, and what a name refers to.
package lsp

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// goplsOptions has gopls check at once and say when it is done. The analysers that
// are off need every dependency analysed first, and give only warnings.
const goplsOptions = `{
	"diagnosticsDelay": "0s", "verboseWorkDoneProgress": true, "linksInHover": false,
	"symbolScope": "workspace", "symbolMatcher": "CaseInsensitive", "staticcheck": false,
	"analyses": {
		"printf": false, "lostcancel": false, "nilness": false, "unusedwrite": false, "yield": false,
		"deprecated": false, "gofix": false, "inline": false, "modernize": false, "newexpr": false
	}
}`

// builtin lists the servers that need no setting. Their Env and Options keep them from downloading.
func builtin() []ports.LanguageServerSpec {
	words := strings.Fields
	return []ports.LanguageServerSpec{
		{
			Name: "gopls", Argv: words("gopls"), Extensions: words(".go"), Manifests: words("go.mod go.sum go.work"),
			Env: words("GOPROXY=off GONOPROXY=none"), Options: goplsOptions, ChecksAll: true, ShowsWork: true,
		},
		{
			Name: "typescript-language-server", Argv: words("typescript-language-server --stdio"),
			Extensions: words(".ts .tsx .mts .cts .js .jsx .mjs .cjs"),
			Manifests:  words("tsconfig.json jsconfig.json package.json"),
			Options:    `{"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"}}`,
		},
		{
			Name: "pyright", Argv: words("pyright-langserver --stdio"), Extensions: words(".py .pyi"),
			Manifests: words("pyrightconfig.json pyproject.toml setup.py"),
			Env:       words("PYRIGHT_PYTHON_IGNORE_WARNINGS=1 npm_config_offline=true"), // for the wrapper from PyPI
		},
		{
			Name: "rust-analyzer", Argv: words("rust-analyzer"), Extensions: words(".rs"),
			Manifests: words("Cargo.toml Cargo.lock"), ChecksAll: true,
			Env: words("CARGO_NET_OFFLINE=true RUSTUP_AUTO_INSTALL=0 RUST_BACKTRACE=0"),
		},
		{
			Name: "clangd", Argv: words("clangd --log=error"), Extensions: words(".c .h .cc .cpp .cxx .hh .hpp .hxx"),
			Manifests: words("compile_commands.json compile_flags.txt .clangd"),
		},
	}
}

// Servers lists the servers for the entries of ports.MoreLanguageServers, and then the
// built-in ones. An extension goes to the first that names it. A faulty entry is left out.
func Servers(entries []string) (servers []ports.LanguageServerSpec, faults []error) {
	var all []ports.LanguageServerSpec
	for _, entry := range entries {
		if spec, err := parseEntry(entry); err != nil {
			faults = append(faults, err)
		} else {
			all = append(all, spec)
		}
	}
	var taken []string
	for _, spec := range append(all, builtin()...) {
		spec.Extensions = slices.DeleteFunc(spec.Extensions, func(e string) bool { return slices.Contains(taken, e) })
		taken = append(taken, spec.Extensions...)
		if len(spec.Extensions) > 0 && spec.Name != "off" {
			servers = append(servers, spec)
		}
	}
	return servers, faults
}

// parseEntry reads ".ext .ext = program arguments". A built-in server's program keeps that server's set-up.
func parseEntry(entry string) (spec ports.LanguageServerSpec, err error) {
	files, command, _ := strings.Cut(entry, "=")
	extensions := strings.Fields(strings.ToLower(strings.ReplaceAll(files, ",", " ")))
	argv := regexp.MustCompile(`"[^"]+"|\S+`).FindAllString(command, -1)
	malformed := func(extension string) bool { return extension == "." || path.Ext(extension) != extension }
	if len(extensions) == 0 || len(argv) == 0 || slices.ContainsFunc(extensions, malformed) {
		return spec, fmt.Errorf(`%s: %.100q is skipped; write extensions, = and a command, as in ".zig .zon = zls"`,
			ports.MoreLanguageServers, entry)
	}
	for i := range argv {
		argv[i] = strings.Trim(argv[i], `"`)
	}
	spec.Name = strings.TrimSuffix(baseName(argv[0]), ".exe")
	for _, known := range builtin() {
		if known.Argv[0] == spec.Name {
			spec = known
		}
	}
	spec.Argv, spec.Extensions = argv, extensions
	return spec, nil
}

// IsBuiltin reports whether a server is looked for without a setting, so that its absence is no fault.
func IsBuiltin(spec ports.LanguageServerSpec) bool {
	return slices.ContainsFunc(builtin(), func(known ports.LanguageServerSpec) bool {
		return slices.Equal(known.Argv, spec.Argv)
	})
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

func extension(file string) string { return strings.ToLower(path.Ext(baseName(file))) }

// Serves reports whether a file is in a server's languages.
func Serves(spec ports.LanguageServerSpec, file string) bool {
	return slices.Contains(spec.Extensions, extension(file))
}

// Glob matches a server's source files, and the other names.
func Glob(spec ports.LanguageServerSpec, names ...string) string {
	return "{" + strings.Join(append([]string{"*" + strings.Join(spec.Extensions, ",*")}, names...), ",") + "}"
}

// LanguageID is the protocol's name for a file's language.
func LanguageID(file string) string {
	const known = `typescript:.ts.mts.cts. typescriptreact:.tsx. javascript:.js.mjs.cjs. javascriptreact:.jsx.
		python:.py.pyi. rust:.rs. cpp:.h.cc.cpp.cxx.hh.hpp.hxx. ruby:.rb. csharp:.cs. kotlin:.kt.kts.
		shellscript:.sh.bash. elixir:.ex.exs. haskell:.hs. ocaml:.ml. terraform:.tf. yaml:.yml. markdown:.md.`
	for row := range strings.FieldsSeq(known) {
		if id, extensions, _ := strings.Cut(row, ":"); strings.Contains(extensions, extension(file)+".") {
			return id
		}
	}
	return strings.TrimPrefix(extension(file), ".")
}

// ModuleName is the word by which other files import a file. A file that stands
// for its folder is a facade, which passes on what it imports.
func ModuleName(file string) (name string, facade bool) {
	name, _, _ = strings.Cut(baseName(file), ".")
	if name != "index" && name != "__init__" && name != "mod" {
		return name, false
	}
	return baseName(strings.TrimRight(strings.TrimSuffix(file, baseName(file)), `/\`)), true
}

// Untrusted is the notice for a server that was needed and not started.
func Untrusted() ports.Warning {
	return ports.Warnf("project_untrusted", "Edits are not checked by your language servers, since those run the "+
		"project's code. Run `icode trust` to turn them on here, from the next session.")
}
