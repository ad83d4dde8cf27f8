package hooks

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// rule is the "if" of a plugin's hook. It is read widely: its pattern may be found
// anywhere in a command or a path, so that `cd x && git push` meets Bash(git push *).
type rule struct {
	tool    string
	pattern *regexp.Regexp
}

func parseRule(text string) (*rule, error) {
	if text == "" {
		return nil, nil
	}
	parts := regexp.MustCompile(`^([\w-]+)(?:\((.*)\))?$`).FindStringSubmatch(text)
	if parts == nil {
		return nil, fmt.Errorf(`its "if" is %.60q; write one rule, such as Bash(git push *)`, text)
	}
	glob := strings.TrimPrefix(strings.TrimRight(parts[2], ":* "), "./")
	pattern := strings.NewReplacer(`\*\*/`, ".*", `\*`, ".*", " ", `\s+`).Replace(regexp.QuoteMeta(glob))
	compiled, err := regexp.Compile(`(^|\W)` + pattern)
	if err != nil {
		return nil, fmt.Errorf(`its "if" is %.60q, which is too long or not UTF-8; rewrite it`, text)
	}
	return &rule{parts[1], compiled}, nil
}

func (r *rule) holds(scope Scope, o Occasion, subjects []string) bool {
	if r == nil {
		return true
	}
	if o.Tool == nil || !slices.Contains(subjects, r.tool) {
		return false
	}
	var args struct{ Command, Path string }
	_ = json.Unmarshal(o.Tool.Args, &args) // with neither, the tool's name decides
	subject := args.Command + filepath.ToSlash(args.Path)
	return subject == "" || r.pattern.MatchString(subject) || r.pattern.MatchString(scope.plainPrograms(args.Command))
}
