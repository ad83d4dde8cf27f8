package safegit

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// setting is one entry of git's configuration.
type setting struct {
	key, value string
	// local is set if the repository, and not the user or the system, provides it.
	local bool
}

// parseSettings reads the output of git config --list --show-scope -z.
func parseSettings(output string) (settings []setting) {
	for fields := strings.Split(output, "\x00"); len(fields) >= 2; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		settings = append(settings, setting{key, value, !listed(fields[0], "system global command unknown")})
	}
	return settings
}

// pattern is the key with a star for its subsection, as in remote.*.url.
func (s setting) pattern() string {
	first, last := strings.Index(s.key, "."), strings.LastIndex(s.key, ".")
	if first == last {
		return s.key
	}
	return s.key[:first] + ".*" + s.key[last:]
}

func (s setting) section() string {
	section, _, _ := strings.Cut(s.key, ".")
	return section
}

// fetches reports whether a setting can make a reading command download: the objects that a
// partial clone lacks, or the LFS content that a text conversion needs.
func (s setting) fetches() bool {
	return listed(s.pattern(), "extensions.partialclone remote.*.promisor remote.*.partialclonefilter diff.*.textconv")
}

// The sections and keys from which no reading command takes a program. The hooks and the working
// tree are looked at by themselves.
const (
	harmlessSections = `add advice alias am apply author branch checkout color column commit committer difftool feature
		format gitflow github grep gui i18n index init mergetool pack pretty pull push rebase receive
		rerere sendemail submodule svn-remote tag user`
	harmlessKeys = `core.repositoryformatversion core.bare core.worktree core.hookspath core.filemode core.symlinks
		core.ignorecase core.precomposeunicode core.logallrefupdates core.autocrlf core.eol core.safecrlf
		core.whitespace core.quotepath core.abbrev core.editor core.commentchar core.excludesfile core.attributesfile
		core.sparsecheckout core.sparsecheckoutcone core.untrackedcache core.preloadindex core.fscache core.longpaths
		core.hidedotfiles core.protectntfs core.protecthfs core.sharedrepository core.compression core.commitgraph
		core.multipackindex core.splitindex core.trustctime core.checkstat core.bigfilethreshold
		extensions.objectformat extensions.refstorage extensions.worktreeconfig extensions.relativeworktrees
		extensions.preciousobjects extensions.partialclone
		remote.pushdefault remote.*.fetch remote.*.push remote.*.pushurl remote.*.mirror remote.*.prune remote.*.tagopt
		remote.*.promisor remote.*.partialclonefilter remote.*.gh-resolved remote.*.glab-resolved remote.*.lfsurl
		diff.algorithm diff.renames diff.renamelimit diff.context diff.colormoved diff.mnemonicprefix diff.noprefix
		diff.ignoresubmodules diff.tool diff.guitool diff.*.xfuncname diff.*.wordregex diff.*.binary
		merge.ff merge.tool merge.conflictstyle merge.renamelimit merge.*.name
		status.showuntrackedfiles status.short status.branch status.relativepaths status.renames
		log.date log.decorate log.follow log.abbrevcommit log.excludedecoration
		fetch.prune fetch.prunetags fetch.writecommitgraph gc.auto maintenance.auto maintenance.strategy
		gpg.format gpg.*.allowedsignersfile filter.*.required
		lfs.repositoryformatversion lfs.url lfs.fetchinclude lfs.fetchexclude lfs.locksverify lfs.*.access
		lfs.*.locksverify`
	// These count only where git may download.
	transportSections = "credential fetch gc http maintenance protocol ssh url"
	transportKeys     = "core.sshcommand core.askpass core.gitproxy remote.*.proxy"
)

// harmless reports whether a setting is known to make no reading command start a program of the repository's.
func (s setting) harmless(mayFetch bool) bool {
	switch pattern := s.pattern(); {
	case s.isStandardLFS():
		return true
	case pattern == "diff.submodule": // "diff" runs git in submodules that the index no longer lists
		return s.value != "diff"
	case !s.local:
		// The user chose the program, but an attribute starts it, and in the repository's folder.
		driver := listed(pattern, "filter.*.clean filter.*.smudge filter.*.process diff.*.textconv diff.*.command")
		return !driver || !loadsFromFolder(s.value)
	case listed(pattern, "core.fsmonitor merge.*.driver"):
		return s.value == "" || listed(s.value, "true false")
	case pattern == "blame.ignorerevsfile": // git quotes a line of any other file in its error
		return s.value == ".git-blame-ignore-revs"
	case pattern == "remote.*.url":
		return !mayFetch || regexp.MustCompile(`^(https://|ssh://|\w+@\w[\w.-]*:[^:])`).MatchString(s.value)
	case listed(s.section(), transportSections), listed(pattern, transportKeys):
		return !mayFetch
	default:
		return listed(s.section(), harmlessSections) || listed(pattern, harmlessKeys)
	}
}

// isStandardLFS knows what git lfs install writes.
func (s setting) isStandardLFS() bool {
	return strings.HasPrefix(s.key, "filter.lfs.") && slices.Contains([]string{
		"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs smudge --skip -- %f",
		"git-lfs filter-process", "git-lfs filter-process --skip",
	}, s.value)
}

// loadsFromFolder reports whether a command may run code from its working directory, as
// ./tool, npx tool and python -m tool do.
func loadsFromFolder(command string) bool {
	for word := range strings.FieldsSeq(strings.NewReplacer(`"`, "", "'", "", `\`, "/").Replace(command)) {
		program := strings.TrimRight(strings.TrimSuffix(path.Base(word), ".exe"), "0123456789.")
		if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") ||
			listed(program, "python py node npx npm pnpm yarn bun bunx deno uv poetry bundle make just go cargo") {
			return true
		}
	}
	first, _, _ := strings.Cut(strings.TrimLeft(command, `"' `), " ")
	return strings.Contains(first, "/") && !strings.ContainsAny(first[:1], "/~$") && !strings.Contains(first, ":")
}

func listed(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
