package agent

import (
	"strings"

	"icode/domain/history"
	"icode/ports"
)

// notify stores notices, leaving out those that only repeat what stands on their topic.
func (r *run) notify(notices ...ports.Notice) error {
	for _, notice := range notices {
		if notice.Topic != "" && notice.Text == history.Standing(r.kit.Host.Items(), notice.Topic) {
			continue
		}
		if err := r.kit.Host.Store(ports.Item{Notice: &notice}); err != nil {
			return err
		}
	}
	return nil
}

const foldersTopic = "folders"

// foldersNotice names the workspace's other folders. It is a notice, since a
// session can be opened again with others.
func (r *run) foldersNotice() []ports.Notice {
	text := "The workspace has no folders beside the working directory any more."
	if dirs := r.Project.ExtraDirs; len(dirs) > 0 {
		text = "These folders also belong to the workspace:\n" + strings.Join(dirs, "\n")
	} else if history.Standing(r.kit.Host.Items(), foldersTopic) == "" {
		return nil
	}
	return []ports.Notice{{Topic: foldersTopic, Text: text}}
}
