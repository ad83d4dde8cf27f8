package trajectory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"icode/ports"
)

// defaultVerifiers are the common ways to test, lint, type-check and build.
const defaultVerifiers = `
	go test, go vet, go build, golangci-lint, staticcheck, gotestsum,
	cargo test, cargo nextest, cargo check, cargo clippy, cargo build,
	pytest, unittest, tox, nox, ruff check, mypy, pyright, pylint, flake8,
	npm test, npm lint, npm build, npm typecheck, pnpm test, pnpm lint, pnpm build, pnpm typecheck,
	yarn test, yarn lint, yarn build, yarn typecheck, bun test, deno test, deno check, node --test,
	tsc, eslint, jest, vitest, mocha, playwright test, biome check,
	mvn test, mvn verify, mvnw test, mvnw verify, gradle test, gradle check, gradlew test, gradlew check, sbt test,
	dotnet test, dotnet build, swift test, swift build, dart test, flutter test, zig build, zig test,
	rspec, rubocop, rake test, rails test, phpunit, phpstan, mix test, cabal test, stack test,
	make test, make check, make lint, just test, just check, just lint, ctest, bazel test, shellcheck, bats`

// launchers are words that may stand before the command that matters.
const launchers = "env time timeout nice sudo npx bunx uv uvx poetry pipenv pnpm yarn bundle python python3 py"

// Commands tells the shell commands that verify a change from the others.
type Commands struct {
	parser    ports.ShellParser
	verifiers [][]string
	launchers []string
}

// NewCommands takes the value of ports.VerifyCommands, which replaces the built-in list unless it is empty.
func NewCommands(parser ports.ShellParser, list string) Commands {
	c := Commands{parser: parser, launchers: strings.Fields(launchers)}
	for entry := range strings.SplitSeq(cmp.Or(strings.TrimSpace(list), defaultVerifiers), ",") {
		if words := significant(strings.Fields(entry)); len(words) > 0 {
			c.verifiers = append(c.verifiers, words)
		}
	}
	return c
}

// significant takes the folder off a program, and drops the words by which one tool runs another.
func significant(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	rest := slices.DeleteFunc(words[1:], func(word string) bool { return word == "run" || word == "exec" })
	return append([]string{path.Base(words[0])}, rest...)
}

// Verifies reports whether a line runs a verifying command, and whether the line's
// exit status is sure to be bad if that command's is. In "go test | tail" it is not.
func (c Commands) Verifies(line string) (verifies, decides bool) {
	script, err := c.parser.Parse(ports.DialectBash, line)
	if err != nil {
		return false, false
	}
	for i, command := range script.Commands {
		words := make([]string, len(command.Words))
		for j, word := range command.Words {
			words[j] = word.Text
		}
		if c.matches(significant(words)) {
			verifies = true
			decides = decides || command.Gates || i == len(script.Commands)-1
		}
	}
	return verifies, decides
}

func (c Commands) matches(words []string) bool {
	for launched := false; len(words) > 0; words, launched = words[1:], true {
		words[0] = path.Base(words[0])
		begins := func(verifier []string) bool {
			return slices.Equal(verifier, words[:min(len(verifier), len(words))])
		}
		if slices.ContainsFunc(c.verifiers, begins) {
			return true
		}
		isOption := launched && strings.IndexAny(words[0], "-0123456789") == 0 || strings.Contains(words[0], "=")
		if !isOption && !slices.Contains(c.launchers, words[0]) {
			return false
		}
	}
	return false
}
