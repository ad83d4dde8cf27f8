package prompt

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/approval"
	"icode/ports"
)

const (
	// folderTopic, with a folder after it, is the topic of the notice that holds its instructions.
	folderTopic = "instructions:"
	// windowShare is the part of a model's window that these notices may fill, since compaction keeps them.
	windowShare = 8
)

// Nested finds the instructions of the folders that the system prompt does not cover. It keeps
// no state: what was attached is in the conversation, and so follows a resume or a rollback.
type Nested struct {
	Project       Project
	Files         approval.Unasked
	UserHome      string
	ContextTokens int
}

// Notices gives the instructions of the folders that the latest calls touched, unless the conversation has them.
func (n Nested) Notices(ctx context.Context, items []ports.Item) (notices []ports.Notice, warnings []ports.Warning) {
	folders := n.touched(items)
	if len(folders) == 0 {
		return nil, nil
	}
	told := map[string]string{}
	for _, item := range items {
		if item.Notice != nil && strings.HasPrefix(item.Notice.Topic, folderTopic) {
			told[item.Notice.Topic] = item.Notice.Text
		}
	}
	for _, folder := range folders {
		topic := folderTopic + folder
		text, skipped := n.instructions(ctx, folder, n.room(told, topic))
		if text == "" && told[topic] != "" {
			text = "The folder " + filepath.ToSlash(folder) + " has no instructions of its own any more."
		}
		if text != told[topic] {
			told[topic] = text
			notices, warnings = append(notices, ports.Notice{Topic: topic, Text: text}), append(warnings, skipped...)
		}
	}
	return notices, warnings
}

// room is how many bytes a folder's files may have. Those that fitted before still do.
func (n Nested) room(told map[string]string, topic string) int {
	room := min(memoryTokens, n.ContextTokens/windowShare) * ports.BytesPerToken
	for _, text := range told {
		room -= len(text)
	}
	return max(room, 0) + len(told[topic])
}

func (n Nested) instructions(ctx context.Context, folder string, room int) (string, []ports.Warning) {
	loader := newMemoryLoader(n.Files, n.UserHome, n.Project.Dir)
	loader.budget = room
	loader.limit = "subfolders' instruction files may total 35,000 tokens, or an eighth of the model's window"
	for _, file := range n.Project.Files {
		loader.seen[loader.resolved(file.Path)] = true
	}
	loader.guide(ctx, folder, n.Project.foldersFromRoot()[0])
	if len(loader.loaded)+len(loader.warnings) == 0 {
		return "", nil
	}
	text := fmt.Sprintf("Instructions for work in %s. There they override the project's; the user overrides both.%s",
		filepath.ToSlash(folder), quoteFiles(loader.loaded))
	paragraphs := []string{text}
	for _, warning := range loader.warnings {
		paragraphs = append(paragraphs, warning.Message)
	}
	return strings.Join(paragraphs, "\n\n"), loader.warnings
}

// touched lists the folders on the way to what the calls of the last reply read, wrote or ran in, outer ones first.
func (n Nested) touched(items []ports.Item) (folders []string) {
	for _, item := range slices.Backward(items) {
		if item.Reply != nil {
			break
		}
		if item.Result == nil || item.Result.Status == ports.CallDenied {
			continue
		}
		for _, effect := range item.Result.Effects {
			if effect.Kind == ports.EffectRead || effect.Kind == ports.EffectWrite {
				folders = append(folders, n.wayTo(effect.Target)...)
			} else if effect.Dir != "" {
				folders = append(folders, n.wayTo(effect.Dir)...)
			}
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(path string) bool {
		info, err := n.Files.Stat(path)
		return err != nil || !info.IsDir()
	})
}

// wayTo lists the paths from the project's root down to one, without those that the system prompt covers.
func (n Nested) wayTo(target string) (way []string) {
	covered := n.Project.foldersFromRoot()
	path := covered[0]
	if !ports.Within(path, target) {
		return nil
	}
	for name := range strings.SplitSeq(filepath.ToSlash(ports.RelPath(path, target)), "/") {
		if holdsOthersCode(name) {
			break
		}
		if path = filepath.Join(path, name); !slices.Contains(covered, path) {
			way = append(way, path)
		}
	}
	return way
}

// holdsOthersCode knows the folders whose instruction files were written for another project.
// That of .claude is loaded at the start, or with no trust not at all.
func holdsOthersCode(name string) bool {
	return slices.Contains([]string{".git", ".claude", "node_modules", "site-packages", "vendor"}, name)
}
