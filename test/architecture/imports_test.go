package architecture

import (
	"path"
	"strings"
)

// ioFreeStandard lists the standard packages, each with those below it, that
// domain and app may import.
const ioFreeStandard = `bufio bytes cmp compress container context crypto/rand crypto/sha1
	crypto/sha256 crypto/subtle embed encoding errors fmt hash html image io iter maps math mime
	net/netip net/url path reflect regexp runtime/debug slices sort strconv strings sync
	text time unicode unique`

// ioFreeLibraries lists the libraries, each with its packages, that app may import.
const ioFreeLibraries = `
	github.com/aymanbagabas/go-udiff
	github.com/charmbracelet/x/ansi
	github.com/charmbracelet/x/vt
	github.com/dlclark/regexp2/v2
	github.com/google/jsonschema-go
	github.com/google/uuid
	github.com/netresearch/go-cron
	github.com/pelletier/go-toml/v2
	github.com/sahilm/fuzzy
	github.com/tailscale/hujson
	golang.org/x/image
	golang.org/x/text
`

// mayImport says whether the package in dir may import another, outside its tests.
func mayImport(dir, imported string) bool {
	target, internal := strings.CutPrefix(imported, "icode/")
	layer, _, _ := strings.Cut(dir, "/")
	standard := !internal && !strings.Contains(strings.Split(imported, "/")[0], ".")
	ioFree := within(imported, ioFreeStandard) && imported != "io/ioutil"
	switch {
	case imported == "C":
		return false
	case layer == "test":
		return true
	case layer == "cmd":
		return !internal || !within(target, "test")
	case layer == "ports", layer == "migrations", layer == "docs":
		return standard
	case layer == "domain":
		return ioFree || imported == "icode/ports"
	case layer == "app" && internal:
		return within(target, "ports domain app")
	case layer == "app":
		return ioFree || imported == "runtime" || within(imported, ioFreeLibraries)
	case layer == "adapters":
		return !internal || within(target, "ports domain migrations "+family(dir))
	}
	return false
}

// family is the first two elements of a path, such as adapters/provider.
func family(dir string) string {
	elements := strings.Split(dir, "/")
	return path.Join(elements[:min(2, len(elements))]...)
}

// within reports whether a path is one of the listed ones, or below one.
func within(name, list string) bool {
	for root := range strings.FieldsSeq(list) {
		if name == root || strings.HasPrefix(name, root+"/") {
			return true
		}
	}
	return false
}
