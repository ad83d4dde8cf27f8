package message

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"icode/ports"
)

const (
	maxAttachments     = 32
	maxAttachmentBytes = 25 << 20
)

type attachment struct {
	Path  string `json:"path"`
	Title string `json:"title,omitempty"`
}

// checkAttachments puts each file's real path in its place, so that no link leads out of the allowed folders.
func (s *sending) checkAttachments() (effects []ports.Effect, err error) {
	if len(s.Attachments) > maxAttachments {
		return nil, fmt.Errorf("a message takes at most %d attachments", maxAttachments)
	}
	folders := append([]string{s.Workspace.Dir, s.Bots.Home}, s.ExtraDirs...)
	for i, file := range s.Attachments {
		path, err := s.Files.Resolve(s.Workspace.Abs(file.Path))
		if err != nil {
			return nil, fmt.Errorf("cannot attach %s: %w", file.Path, err)
		}
		holds := func(folder string) bool {
			real, err := s.Files.Resolve(folder)
			return err == nil && ports.Within(real, path)
		}
		if !slices.ContainsFunc(folders, holds) {
			return nil, fmt.Errorf("cannot attach %s: it is outside the session's folders and %s",
				file.Path, s.Bots.Home)
		}
		if info, err := s.Files.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxAttachmentBytes {
			return nil, fmt.Errorf("cannot attach %s: it must be a file of at most %d MiB",
				file.Path, maxAttachmentBytes>>20)
		}
		s.Attachments[i] = attachment{Path: path, Title: cmp.Or(file.Title, filepath.Base(file.Path))}
		effects = append(effects, ports.Effect{Kind: ports.EffectRead, Target: path})
	}
	return effects, nil
}

// copyAttachments keeps the files as they are now, in the session's folder.
func (s *sending) copyAttachments(ctx context.Context) (copies []attachment, err error) {
	for _, file := range s.Attachments {
		path, err := s.copyFile(ctx, file.Path)
		if err != nil {
			return nil, fmt.Errorf("cannot attach %s: %w", file.Path, err)
		}
		copies = append(copies, attachment{Path: path, Title: file.Title})
	}
	return copies, nil
}

func (s *sending) copyFile(ctx context.Context, path string) (string, error) {
	from, err := s.Files.Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer from.Close()
	to, copied, err := s.Spiller.Spill("attachments/" + filepath.Base(path))
	if err != nil {
		return "", err
	}
	_, err = io.Copy(to, from)
	return copied, errors.Join(err, to.Close())
}
