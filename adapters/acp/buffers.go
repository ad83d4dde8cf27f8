package acp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// maxBufferBytes leaves room for JSON's escapes within the size of a message.
const maxBufferBytes = 4 << 20

// buffers is the disk as the editor sees it. The workspace's text files are read
// and written through the client, so that unsaved changes count; what the
// protocol cannot carry, or the editor has no business with, stays on disk.
type buffers struct {
	ports.Files
	// session is nil while it opens.
	session atomic.Pointer[session]
	offered sdk.FileSystemCapabilities
	// dropped holds, by path, the marks that the editor left out when it last handed the file over.
	dropped sync.Map
}

func (b *buffers) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	if !b.offered.ReadTextFile {
		return b.Files.Open(ctx, path)
	}
	known, inside := b.editorPath(path)
	saved, text, onDisk := b.saved(ctx, path)
	if !inside || !text {
		return b.Files.Open(ctx, path)
	}
	out := b.session.Load().out
	response, err := sdk.SendRequest[sdk.ReadTextFileResponse](out.client.conn, ctx, sdk.ClientMethodFsReadTextFile,
		sdk.ReadTextFileRequest{SessionId: out.id, Path: known})
	switch {
	case !onDisk && response.Content == "": // clients say "no such file" in many ways, an empty buffer among them
		return b.Files.Open(ctx, path)
	case err == nil:
		dropped := droppedMarks(saved, response.Content)
		b.dropped.Store(path, dropped)
		return io.NopCloser(strings.NewReader(dropped.restore(response.Content, saved))), nil
	}
	reason, code := clientError(err)
	if code == rpcNotFound || code == rpcMethodNotFound {
		return b.Files.Open(ctx, path)
	}
	return nil, errors.New("the editor did not hand it over: " + reason)
}

// Write takes the client's refusal as final.
func (b *buffers) Write(ctx context.Context, path string, content []byte, mode fs.FileMode) error {
	if !b.offered.WriteTextFile {
		return b.Files.Write(ctx, path, content, mode)
	}
	known, inside := b.editorPath(path)
	_, text, onDisk := b.saved(ctx, path)
	if !inside || !text || !carriable(content) {
		return b.Files.Write(ctx, path, content, mode)
	}
	// The protocol has a client create the file, but says nothing of its folders or its mode.
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	loaded, _ := b.dropped.Load(path)
	dropped, _ := loaded.(marks)
	out := b.session.Load().out
	_, err := sdk.SendRequest[none](out.client.conn, ctx, sdk.ClientMethodFsWriteTextFile,
		sdk.WriteTextFileRequest{SessionId: out.id, Path: known, Content: dropped.strip(string(content))})
	if err != nil {
		reason, _ := clientError(err)
		return errors.New("the editor did not write it: " + reason)
	}
	if info, err := b.Stat(path); err == nil && !onDisk && mode&0o100 != 0 {
		_ = os.Chmod(path, info.Mode()|info.Mode()&0o444>>2) // the content is written either way
	}
	if now, _, _ := b.saved(ctx, path); onDisk && differsInMarks(now, string(content)) {
		return b.Files.Write(ctx, path, content, mode)
	}
	return nil
}

// editorPath spells a path in the workspace as the editor does. The tools follow
// links, and an editor that opened its project through one knows no other name.
func (b *buffers) editorPath(path string) (known string, inside bool) {
	s := b.session.Load()
	if s == nil {
		return "", false
	}
	for _, root := range s.roots(s.core.State().Info) {
		if rel, err := filepath.Rel(s.server.resolved(root), path); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(root, rel), true
		}
	}
	return "", false
}

// saved reads a file from disk, and reports whether it survives the trip to the
// editor, as one that is not there does.
func (b *buffers) saved(ctx context.Context, path string) (content string, text, onDisk bool) {
	file, err := b.Files.Open(ctx, path)
	if err != nil {
		return "", errors.Is(err, fs.ErrNotExist), false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBufferBytes+1))
	return string(data), err == nil && carriable(data), true
}

func carriable(content []byte) bool {
	return len(content) <= maxBufferBytes && utf8.Valid(content) && bytes.IndexByte(content, 0) < 0
}
