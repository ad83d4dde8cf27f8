package importer

import (
	"regexp"
	"strings"
	"unicode"

	"icode/ports"
)

// redactor masks what looks like a credential in a command line or an address. People paste
// keys into arguments, and an agent saves them with each command that it is allowed.
type redactor struct{ query, named, random *regexp.Regexp }

func newRedactor() redactor {
	const (
		secret = `[\w-]*(?:token|secret|passw|pwd|key|auth|credential|cookie)[\w-]*`
		scheme = `(?:(?:bearer|basic|token) +)?`
		value  = `("[^"]*"|'[^']*'|[^\s"'&)]+)`
	)
	lead := `(?i)(` + secret + `["']?(?:=|: +|":) *` + scheme + `|--` + secret + ` +|\bbearer +|` +
		`(?:-u|--user) +["']?[^\s:]+:|\b(?:mysql\w*|mariadb|sshpass)\b.* -p *)`
	return redactor{
		query:  regexp.MustCompile(`([?&][\w-]+=)([^\s"'&)]+)`),
		named:  regexp.MustCompile(lead + value),
		random: regexp.MustCompile(`[\w-]*[[:alnum:]]{20}[\w-]*|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`),
	}
}

func (r redactor) redact(line string) string {
	for _, named := range []*regexp.Regexp{r.query, r.named} {
		line = named.ReplaceAllStringFunc(line, func(match string) string {
			parts := named.FindStringSubmatch(match)
			if strings.HasPrefix(strings.Trim(parts[2], `"`), "$") { // it only says where the secret is
				return match
			}
			return parts[1] + ports.SecretMask
		})
	}
	return r.random.ReplaceAllStringFunc(line, func(word string) string {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			return ports.SecretMask
		}
		return word
	})
}
