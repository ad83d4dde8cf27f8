package userfile

import (
	"errors"
	"io/fs"
	"strings"

	"icode/ports"
)

// TextError names a file that package textfile could not read, and the cause.
func TextError(path string, err error) error {
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
		return ReadError(path, err)
	}
	return ports.Node{File: path}.Errorf("%v", err)
}

// Skipped takes a file's path off the start of its error, since a list shows the two apart.
func Skipped(path string, err error) ports.SkippedFile {
	reason, named := strings.CutPrefix(err.Error(), path+":")
	if named && !strings.HasPrefix(reason, " ") {
		reason = "line " + reason
	}
	return ports.SkippedFile{Path: path, Reason: strings.TrimSpace(reason)}
}
