package ports

import (
	"net/url"
	"path/filepath"
	"strings"
)

// FileOfURI is the path that a URI names, or "" if it names no file.
func FileOfURI(uri string) string {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" || !strings.HasPrefix(address.Path, "/") {
		return ""
	}
	rest := filepath.FromSlash(address.Path[1:])
	if drive := filepath.VolumeName(rest); len(drive) == len("C:") {
		return filepath.Clean(strings.ToUpper(drive) + rest[len(drive):])
	}
	return filepath.Clean(filepath.FromSlash(address.Path))
}
