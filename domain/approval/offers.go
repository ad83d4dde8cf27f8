package approval

import (
	"path"
	"slices"
	"strings"
)

// commandRule is the narrowest useful rule for a command: its family where that
// is a routine one, else the very command.
func commandRule(words []string) string {
	if n := familyWords(words); n > 0 {
		return spell(words[:n]) + " *"
	}
	return spell(words)
}

// familyWords is how many of its first words name a routine command, or 0 if it is none.
func familyWords(words []string) int {
	word := func(i int) string {
		if i < len(words) {
			return words[i]
		}
		return ""
	}
	program, first, second := path.Base(word(0)), word(1), word(2)
	if launcher := launcherWords(program, first); launcher > 0 {
		if inner := familyWords(words[launcher:]); inner > 0 {
			return launcher + inner
		}
	}
	named := func(n int) int { // the last word is any name, and an option is none
		if len(words) < n || slices.ContainsFunc(words[1:n], isOption) {
			return 0
		}
		return n
	}
	switch {
	case isOneOf(program, "pytest jest vitest mocha rspec phpunit ctest tsc mypy pyright"),
		isOneOf(program, "eslint prettier black flake8 pylint rubocop gofmt goimports staticcheck shellcheck rustfmt"):
		return 1
	case isOneOf(program, "npm pnpm yarn bun uv poetry") && first == "run" && !isInterpreter(second):
		return named(3)
	case isOneOf(program, "python python3") && first == "-m" && isOneOf(second, "pytest unittest mypy"),
		isOneOf(program, "gh glab") && isOneOf(first, "pr mr issue run ci workflow release repo") &&
			isOneOf(second, "view list diff checks status watch"),
		program == "docker" && first == "compose" && isOneOf(second, "ps logs"),
		program == "cargo" && first == "nextest" && second == "run":
		return 3
	case isOneOf(program, "make just"):
		return named(2)
	case isRoutine(program, first):
		return 2
	}
	return 0
}

// launcherWords is how many words come before the command that a project's launcher runs, or 0.
func launcherWords(program, first string) int {
	switch {
	case isOneOf(program, "npm pnpm yarn bundle") && first == "exec",
		isOneOf(program, "uv poetry pipenv") && first == "run":
		return 2
	case isOneOf(program, "npx bunx pnpm yarn"):
		return 1
	}
	return 0
}

func isRoutine(program, command string) bool {
	builders := strings.Fields(`go cargo npm pnpm yarn bun deno dotnet mvn mvnw gradle gradlew swift zig mix
		ruff golangci-lint biome playwright`)
	switch program {
	case "git":
		return isOneOf(command, "add commit switch")
	case "gh":
		return command == "search"
	case "docker", "kubectl":
		return isOneOf(command, "ps images logs")
	case "terraform":
		return isOneOf(command, "fmt validate")
	}
	return slices.Contains(builders, program) &&
		isOneOf(command, "test build vet fmt format check typecheck clippy lint list doc bench compile verify")
}
