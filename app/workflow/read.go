package workflow

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"icode/domain/workflow"
	"icode/ports"
)

const (
	maxSourceBytes = 4 << 20
	maxFolderBytes = 512 << 20
	maxEntries     = 1000
	maxDepth       = 16
)

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func faultAt(file, code, format string, args ...any) error {
	fault := ports.Faultf(code, format, args...)
	fault.File = file
	return fault
}

// read takes a workflow's entry, and the digest of each file that belongs to it.
func (s shelf) read(ctx context.Context, listing ports.WorkflowListing) (source ports.WorkflowSource, err error) {
	source.WorkflowListing = listing
	content, err := s.readEntry(ctx, listing.Path)
	if err != nil {
		return source, err
	}
	entry := filepath.Base(listing.Path)
	c := &census{shelf: s, root: filepath.Dir(listing.Path), digests: map[string]string{entry: digest(content)}}
	if listing.Layout == workflow.Package {
		err = c.add(ctx, ".")
	} else {
		err = c.addImported(ctx, string(content))
	}
	if err != nil {
		return source, err
	}
	source.Text, source.Files, source.Digest = string(content), c.digests, c.digests[entry]
	if len(c.digests) > 1 {
		source.Digest = digest(fmt.Appendf(nil, "%q", c.digests)) // a map prints in the order of its keys
	}
	return source, nil
}

func (s shelf) readEntry(ctx context.Context, file string) ([]byte, error) {
	info, err := s.files.Lstat(file)
	switch {
	case err != nil:
		return nil, faultAt(file, "source_unreadable", "it cannot be read: %v", cause(err))
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, faultAt(file, "path_is_link", "it is a link; put the file itself there")
	case s.foreign(info):
		return nil, faultAt(file, "source_unreadable", "it belongs to another user; make a copy of your own")
	}
	var content bytes.Buffer
	switch err := s.copy(ctx, &content, file, maxSourceBytes); {
	case err != nil:
		return nil, faultAt(file, "source_unreadable", "it cannot be read: %v", cause(err))
	case content.Len() > maxSourceBytes:
		return nil, faultAt(file, "source_too_large", "it is larger than 4 MiB; move its data into other files")
	case !utf8.Valid(content.Bytes()) || bytes.IndexByte(content.Bytes(), 0) >= 0:
		return nil, faultAt(file, "source_not_utf8", "it is not UTF-8; save it in that encoding")
	}
	return content.Bytes(), nil
}

// copy reads a file up to one byte past a limit.
func (s shelf) copy(ctx context.Context, to io.Writer, file string, limit int64) error {
	reader, err := s.files.Open(ctx, file)
	if err != nil {
		return err
	}
	defer reader.Close()
	_, err = io.Copy(to, io.LimitReader(reader, limit+1))
	return err
}

// census takes the digests of files beside a workflow's entry.
type census struct {
	shelf
	root    string
	digests map[string]string // by slash path
	entries int
	bytes   int64
	// imports, if it is not nil, collects the names that the Python files may import.
	imports map[string]bool
}

// addImported takes in the modules that a lone file imports from its folder, and those that they import.
func (c *census) addImported(ctx context.Context, source string) error {
	c.imports = workflow.Imports(source)
	neighbours, _ := c.files.ReadDir(c.root) // what cannot be listed cannot be imported either
	for {
		i := slices.IndexFunc(neighbours, func(entry fs.DirEntry) bool {
			module, _, _ := strings.Cut(entry.Name(), ".")
			isModule := entry.IsDir() || slices.Contains([]string{".py", ".so", ".pyd"}, path.Ext(entry.Name()))
			return isModule && c.imports[module] && counts(entry.Name())
		})
		if i < 0 {
			return nil
		}
		if err := c.add(ctx, neighbours[i].Name()); err != nil {
			return err
		}
		neighbours = slices.Delete(neighbours, i, i+1)
	}
}

func counts(name string) bool { return !strings.HasPrefix(name, ".") && name != "__pycache__" }

func (c *census) add(ctx context.Context, name string) error {
	file := filepath.Join(c.root, name)
	info, err := c.files.Lstat(file)
	switch {
	case err != nil:
		return faultAt(file, "package_unreadable", "it cannot be read: %v", cause(err))
	case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
		return faultAt(file, "package_link", "it is a link, which a workflow may not hold; put a copy there")
	case c.foreign(info):
		return faultAt(file, "package_unreadable", "it belongs to another user; make a copy of your own")
	case info.IsDir():
		return c.addFolder(ctx, name)
	case !info.Mode().IsRegular():
		return faultAt(file, "package_unsupported_file", "it is neither a file nor a folder; remove it")
	case c.bytes+info.Size() > maxFolderBytes:
		return c.tooLarge()
	case c.digests[name] != "": // the entry, which must keep the digest of the bytes that will run
		return nil
	}
	return c.addFile(ctx, name, info.Size())
}

func (c *census) addFolder(ctx context.Context, name string) error {
	folder := filepath.Join(c.root, name)
	entries, err := c.files.ReadDir(folder)
	if err != nil {
		return faultAt(folder, "package_unreadable", "it cannot be read: %v", cause(err))
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !counts(entry.Name()) })
	c.entries += len(entries)
	if c.entries > maxEntries || strings.Count(name, "/") >= maxDepth {
		return c.tooLarge()
	}
	for _, entry := range entries {
		if err := c.add(ctx, path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (c *census) addFile(ctx context.Context, name string, size int64) error {
	hash, text := sha256.New(), strings.Builder{}
	var to io.Writer = hash
	if c.imports != nil && path.Ext(name) == ".py" && size <= maxSourceBytes {
		to = io.MultiWriter(hash, &text)
	}
	file := filepath.Join(c.root, name)
	if err := c.copy(ctx, to, file, size); err != nil {
		return faultAt(file, "package_unreadable", "it cannot be read: %v", cause(err))
	}
	c.digests[name], c.bytes = fmt.Sprintf("%x", hash.Sum(nil)), c.bytes+size
	maps.Copy(c.imports, workflow.Imports(text.String()))
	return nil
}

func (c *census) tooLarge() error {
	return faultAt(c.root, "package_too_large",
		"it has more than %d entries, 512 MiB or %d levels; names that start with a dot do not count",
		maxEntries, maxDepth)
}
