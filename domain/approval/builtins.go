package approval

import (
	"slices"
	"strings"

	"icode/ports"
)

// builtIn is a command of cmd or PowerShell that only reads, as long as it has no other options than these.
type builtIn struct {
	flags, valued string // in lower case; the values are no files
	operands      operands
}

// operands is what a command does with the words that are not options.
type operands int

const (
	printsText operands = iota
	listsFiles
	showsFiles
	searchesFiles // the first is a pattern
)

func builtInOf(shell, name string) (command builtIn, known bool) {
	if shell == "cmd" {
		return cmdBuiltIn(name)
	}
	switch name {
	case "get-childitem", "gci", "ls", "dir", "get-item", "gi", "test-path", "resolve-path":
		return builtIn{
			flags:  "-path -literalpath -recurse -force -name -file -directory -hidden",
			valued: "-filter -include -exclude -depth -pathtype -erroraction", operands: listsFiles,
		}, true
	case "get-content", "gc", "cat", "type":
		return builtIn{"-path -literalpath -raw", "-totalcount -head -first -tail -encoding -erroraction", showsFiles}, true
	case "select-string", "sls":
		return builtIn{"-path -literalpath -simplematch -casesensitive -notmatch -list", "-pattern -context", searchesFiles}, true
	case "select-object", "select", "measure-object", "sort-object", "format-table", "ft", "format-list", "fl", "out-string":
		const flags = "-unique -line -word -character -descending -autosize"
		return builtIn{flags: flags, valued: "-first -last -skip -property -expandproperty -width"}, true
	}
	return builtIn{}, isOneOf(name, "get-location gl pwd write-output write-host echo")
}

func cmdBuiltIn(name string) (command builtIn, known bool) {
	switch name {
	case "dir":
		return builtIn{flags: "/a /ad /a-d /a:d /a:-d /b /s /w /q /x /on /od /o-d /o:n /o:d /o:-d", operands: listsFiles}, true
	case "type":
		return builtIn{operands: showsFiles}, true
	}
	return builtIn{}, isOneOf(name, "echo cd chdir ver")
}

// builtInReads reports whether a call is known to only read. If so, it has judged its files.
func (s *shell) builtInReads(own builtIn, command ports.SimpleCommand) bool {
	files, ok := own.files(command.Words[1:], s.windows == "cmd")
	switch {
	case !ok:
		return false
	case own.operands == printsText:
		return true
	case command.Piped: // PowerShell may take what comes down the pipe for files
		return false
	}
	how, wildcards := reading, ""
	if own.operands == listsFiles {
		how, wildcards = naming, "*?"
	}
	isOther := func(file ports.Word) bool { return !isPlainFile(without(file.Text, wildcards)) }
	if slices.ContainsFunc(files, isOther) {
		return false
	}
	s.files(s.windowsFiles(files), how)
	return true
}

// files picks the operands that name files. It fails at an option that the command is not known to have.
func (b builtIn) files(args []ports.Word, inCmd bool) (files []ports.Word, ok bool) {
	patternFirst, named := b.operands == searchesFiles, false
	for i := 0; i < len(args); i++ {
		switch text := strings.ToLower(args[i].Text); {
		case isOneOf(text, b.flags):
			named = named || strings.HasSuffix(text, "path")
		case isOneOf(text, b.valued):
			patternFirst = patternFirst && text != "-pattern"
			if i++; i == len(args) || isOption(args[i].Text) {
				return nil, false
			}
		case inCmd && text[0] == '/', !inCmd && text[0] == '-':
			return nil, false
		default:
			files = append(files, args[i])
		}
	}
	if patternFirst && !named && len(files) > 0 {
		files = files[1:]
	}
	return files, true
}

func without(text, characters string) string { return strings.Join(splitAt(text, characters), "") }
