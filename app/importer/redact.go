package importer

import (
	"regexp"
	"strings"
	"unicode"

	"icode/ports"
)

// redact masks what looks like a credential in a command line or an address. People paste
// keys into arguments, and an agent saves them with each command that it is allowed.
func redact(line string) string {
	const (
		secret = `[\w-]*(?:token|secret|passw|pwd|key|auth|credential|cookie)[\w-]*`
		scheme = `(?:(?:bearer|basic|token) +)?`
		value  = `("[^"]*"|'[^']*'|[^\s"'&)]+)`
	)
	lead := `(?i)(` + secret + `["']?(?:=|: +|":) *` + scheme + `|--` + secret + ` +|\bbearer +|` +
		`(?:-u|--user) +["']?[^\s:]+:|\b(?:mysql\w*|mariadb|sshpass)\b.* -p *)`
	pattern := regexp.MustCompile(lead + value)
	query := regexp.MustCompile(`([?&][\w-]+=)([^\s"'&)]+)`)
	for _, named := range []*regexp.Regexp{query, pattern} {
		line = named.ReplaceAllStringFunc(line, func(match string) string {
			parts := named.FindStringSubmatch(match)
			if strings.HasPrefix(strings.Trim(parts[2], `"`), "$") { // it only says where the secret is
				return match
			}
			return parts[1] + ports.SecretMask
		})
	}
	random := regexp.MustCompile(`[\w-]*[[:alnum:]]{20}[\w-]*|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	return random.ReplaceAllStringFunc(line, func(word string) string {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			return ports.SecretMask
		}
		return word
	})
}
