package hooks

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"icode/ports"
)

const (
	maxHooks       = 1000
	maxIDLength    = 512
	maxSeconds     = 365 * 24 * 60 * 60
	defaultTimeout = 30 * time.Second
)

type parser struct {
	ports.Decoder
	checks Checks
	// strict is set within a guard, which must never be used otherwise than it was meant.
	strict bool
}

// Parse reads a hooks file. With an error, none of its hooks is to be used.
func Parse(document ports.Node, checks Checks) (File, []ports.Warning, error) {
	p := parser{checks: checks, strict: !document.Has("hooks")} // an unknown key may be where they are
	p.keys(document, "version", "hooks", "settings")
	if version := document.Get("version"); p.Float(version, 1) != 1 {
		p.Fail(version, "version is %s; write 1", version.Describe())
	}
	file := File{settings: document.Get("settings")}
	p.strict = false
	p.settings(file.settings, defaultSettings())
	entries := p.List(document.Get("hooks"))
	if len(entries) > maxHooks {
		return File{}, nil, document.Get("hooks").Errorf("there are more than %d hooks; shorten the list", maxHooks)
	}
	lines := map[string]int{}
	for _, entry := range entries {
		hook, usable := p.hook(entry)
		if first, twice := lines[hook.ID]; twice {
			p.Fail(entry, "the id %.60q is also on line %d; give each hook its own", hook.ID, first)
		}
		lines[hook.ID] = entry.Line
		if usable {
			file.Hooks = append(file.Hooks, hook)
		}
	}
	if p.Err != nil {
		return File{}, nil, p.Err
	}
	return file, p.Warnings, nil
}

func (p *parser) settings(n ports.Node, weaker Settings) Settings {
	p.Map(n, "shutdown_grace_seconds", "max_parallel_hooks", "outbox_retry_age_seconds", "outbox_max_retries")
	return Settings{
		ShutdownGrace: p.seconds(n.Get("shutdown_grace_seconds"), weaker.ShutdownGrace),
		MaxParallel:   p.count(n.Get("max_parallel_hooks"), weaker.MaxParallel, 1),
		RetryAge:      p.seconds(n.Get("outbox_retry_age_seconds"), weaker.RetryAge),
		MaxStarts:     p.count(n.Get("outbox_max_retries"), weaker.MaxStarts, 0),
	}
}

func (p *parser) hook(n ports.Node) (hook Hook, usable bool) {
	p.strict = meansToGuard(n)
	p.keys(n, "id", "event", "run", "enabled", "description", "execution", "match")
	hook = Hook{ID: p.required(n.Get("id")), File: n.File, Description: n.Get("description").Text}
	if utf8.RuneCountInString(hook.ID) > maxIDLength {
		p.Fail(n.Get("id"), "the id is longer than %d characters; shorten it", maxIDLength)
	}
	hook.Event = choice(p, n.Get("event"), "", events()...)
	hook.Run = p.run(n.Get("run"))
	p.execution(n.Get("execution"), &hook)
	hook.Match, usable = p.match(n.Get("match"), hook.Event)
	return hook, p.Bool(n.Get("enabled"), true) && usable
}

func (p *parser) run(n ports.Node) Run {
	p.keys(n, "type", "path", "argv", "args", "shell", "env", "cwd")
	run := Run{Dir: p.Text(n.Get("cwd")), Args: p.words(n.Get("args"))}
	switch choice(p, n.Get("type"), "", "script", "command", "shell") {
	case "script":
		run.Script = p.required(n.Get("path"))
	case "command":
		if run.Argv = p.words(n.Get("argv")); len(run.Argv) == 0 || run.Argv[0] == "" {
			p.Fail(n.Get("argv"), "%s names no program; write a list, such as [make, lint]", n.KeyOf("argv"))
		}
	case "shell":
		run.Shell = p.required(n.Get("shell"))
	}
	for _, field := range p.entries(n.Get("env")) {
		if field.Name == "" || strings.Contains(field.Name, "=") {
			p.Fail(field.Value, "%.60q cannot be the name of a variable", field.Name)
		}
		run.Env = append(run.Env, field.Name+"="+p.verbatim(field.Value))
	}
	return run
}

func (p *parser) execution(n ports.Node, hook *Hook) {
	p.keys(n, "mode", "timeout_seconds", "on_error", "detach", "delivery")
	hook.Mode = choice(p, n.Get("mode"), FireAndForget, Blocking, Async, FireAndForget)
	hook.Timeout = p.seconds(n.Get("timeout_seconds"), defaultTimeout)
	hook.OnError = choice(p, n.Get("on_error"), hook.defaultOnError(), Warn, Ignore, Block)
	hook.Detach = p.Bool(n.Get("detach"), false)
	hook.Durable = choice(p, n.Get("delivery"), "best_effort", "best_effort", "durable") == "durable"
	switch {
	case hook.Timeout == 0 && !hook.Detach:
		p.Fail(n.Get("timeout_seconds"), "%s is 0; give the hook some time", n.KeyOf("timeout_seconds"))
	case hook.Detach && hook.Mode != FireAndForget:
		p.Fail(n.Get("detach"), "nothing can wait for a detached hook; remove detach, or write mode: %s", FireAndForget)
	case hook.Durable && hook.Mode == Blocking:
		p.Warn(n.Get("delivery"), "a blocking hook is never run again, so delivery: durable is ignored")
		hook.Durable = false
	}
	if hook.OnError == Block && (hook.Mode != Blocking || !hook.Event.Gates()) {
		p.doubt(n.Get("on_error"), "this hook can only warn: on_error: block needs mode: blocking, and the event %s or %s",
			PromptSubmit, BeforeToolCall)
		hook.OnError = Warn
	}
}

// meansToGuard reads an entry loosely, so that a slip in the very keys that make a guard does not hide one.
func meansToGuard(n ports.Node) bool {
	word := func(n ports.Node) string { return strings.ToLower(strings.TrimSpace(n.Text)) }
	var blocks func(n ports.Node) bool
	blocks = func(n ports.Node) bool {
		return slices.ContainsFunc(n.Fields, func(field ports.Field) bool {
			said := word(field.Value) == string(Blocking) || word(field.Value) == string(Block)
			return !slices.Contains([]string{"id", "description", "run", "match"}, field.Name) && (said || blocks(field.Value))
		})
	}
	return Event(word(n.Get("event"))).Gates() && word(n.Get("enabled")) != "false" && blocks(n)
}

// keys checks a mapping's keys.
func (p *parser) keys(n ports.Node, known ...string) ports.Node {
	if p.strict {
		return p.StrictMap(n, known...)
	}
	return p.Map(n, known...)
}

// doubt is an error in a guard, and elsewhere a warning.
func (p *parser) doubt(at ports.Node, format string, args ...any) {
	if p.strict {
		p.Fail(at, format, args...)
	} else {
		p.Warn(at, format, args...)
	}
}

// entries reads a mapping whose keys are the user's own.
func (p *parser) entries(n ports.Node) []ports.Field {
	bare := n
	bare.Fields = nil
	p.Map(bare)
	return n.Fields
}

// words reads arguments, of which empty ones and spaces count.
func (p *parser) words(n ports.Node) []string {
	if n.IsScalar() {
		p.Fail(n, "%s is a single value; write a list with one item for each argument, such as [make, lint]", n.Key)
	}
	var words []string
	for _, item := range p.List(n) {
		words = append(words, p.verbatim(item))
	}
	return words
}

func (p *parser) verbatim(n ports.Node) string {
	p.Text(n)
	return n.Text
}

func (p *parser) required(n ports.Node) string {
	text := p.Text(n)
	if text == "" {
		p.Fail(n, "%s is missing; add it, in lower case", n.Key)
	}
	return text
}

func (p *parser) seconds(n ports.Node, fallback time.Duration) time.Duration {
	seconds := p.Float(n, fallback.Seconds())
	if seconds < 0 {
		p.Fail(n, "%s is negative; write a number of seconds", n.Key)
	}
	return time.Duration(min(seconds, maxSeconds) * float64(time.Second))
}

func (p *parser) count(n ports.Node, fallback, least int) int {
	count := p.Int(n, fallback)
	if count < least {
		p.Fail(n, "%s is %d; write %d or more", n.Key, count, least)
	}
	return count
}

// choice reads one of some words, in any letter case. With no fallback, it is required.
func choice[T ~string](p *parser, n ports.Node, fallback T, choices ...T) T {
	word := T(strings.ToLower(p.Text(n)))
	if word == "" && fallback != "" {
		return fallback
	}
	if !slices.Contains(choices, word) {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		hint := ports.DidYouMean(string(word), names)
		if hint == "" {
			hint = "; write one of " + strings.Join(names, ", ")
		}
		p.Fail(n, "%s is %s%s", n.Key, n.Describe(), hint)
	}
	return word
}
