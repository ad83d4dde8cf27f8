package approval

import (
	"slices"
	"strings"

	"icode/ports"
)

const searchFlags = "line-number ignore-case count files-with-matches files-without-match fixed-strings word-regexp " +
	"only-matching invert-match quiet with-filename no-filename no-messages text null"

// search judges one run of grep or ripgrep by the files that it reads.
type search struct{ *location }

func (s search) grep(args []ports.Word) bool {
	call, ok := grammar{
		flags: "EFGPiwxvcLloqsbHhnZzaIrR" + digits, valued: "emABC",
		longFlags:  searchFlags + " recursive extended-regexp perl-regexp color colour line-buffered",
		longValued: "regexp include exclude exclude-dir max-count after-context before-context binary-files",
	}.parse(args)
	if !ok {
		return s.unknown(args)
	}
	files := s.searched(call, !call.has("e regexp"))
	if call.has("r R recursive") {
		how := sweep{hidden: true, links: call.has("R"), excludeDirs: call.values("exclude-dir")}
		if !call.has("include") || !call.has("exclude") { // with both, their order decides
			how.include, how.exclude = simplePatterns(call.values("include")), call.values("exclude")
		}
		s.folders(files, how)
	}
	return true
}

func (s search) ripgrep(args []ports.Word) bool {
	call, ok := grammar{
		flags: "FPiSswxvcloqHInN0aUuL.", valued: "emABCgtTMrdj",
		longFlags: searchFlags + " files hidden no-ignore follow smart-case case-sensitive no-heading heading json multiline " +
			"pcre2 vimgrep column stats count-matches trim no-line-number type-list",
		longValued: "regexp glob iglob type type-not max-count max-depth max-columns context after-context before-context color sort replace",
	}.parse(args)
	if !ok {
		return s.unknown(args)
	}
	files := s.searched(call, !call.has("e regexp files"))
	if !call.has("files type-list") {
		// A glob or a type reaches hidden files too, if it matches them.
		globs := slices.DeleteFunc(call.values("g glob"), func(glob string) bool { return strings.HasPrefix(glob, "!") })
		hidden := call.has("hidden . u") || len(globs) > 0 || call.has("iglob") || containsOneOf(strings.Join(call.values("t type"), " "), "sh all json yaml toml config")
		if call.has("iglob") { // it may match more than its spelling does
			globs = nil
		}
		s.folders(files, sweep{hidden: hidden, links: call.has("L follow"), include: simplePatterns(globs)})
	}
	return true
}

// unknown judges the most that a search with unknown options can read.
func (s search) unknown(args []ports.Word) bool {
	if len(s.DenyPaths) > 0 {
		s.folders(append(slices.Clip(args), ports.Word{Text: "."}), sweep{hidden: true})
	}
	return false
}

// searched judges and returns the files of a search, which are the folder itself if it names none.
func (s search) searched(call invocation, patternFirst bool) []ports.Word {
	files := call.operands
	if patternFirst && len(files) > 0 {
		files = files[1:]
	}
	if len(files) == 0 {
		files = []ports.Word{{Text: "."}}
	}
	s.files(files, reading)
	return files
}

// simplePatterns returns patterns of names, or none if any is more than that.
func simplePatterns(patterns []string) []string {
	if strings.ContainsAny(strings.Join(patterns, ""), `/[{\`) {
		return nil
	}
	return patterns
}
