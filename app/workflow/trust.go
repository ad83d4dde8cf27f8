package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"icode/domain/workflow"
	"icode/ports"
)

// grant is a workflow as it was when the user trusted it.
type grant struct {
	Title       string `json:"title"`
	Source      string `json:"source_digest"`
	Interpreter string `json:"interpreter"`
	Version     string `json:"python_version"`
	Graph       string `json:"manifest_digest"`
}

// ledger keeps the grants, by the path of each entry. iCode's own ledger is left
// alone: it knows another interpreter, so each program would undo the other's grants.
type ledger struct {
	files  ports.Files
	home   string
	writer ports.FileUpdater
}

func (l ledger) path() string { return filepath.Join(l.home, "trusted-workflows.json") }

func (l ledger) read(ctx context.Context) (map[string]grant, error) {
	grants := map[string]grant{}
	file, err := l.files.Open(ctx, l.path())
	if errors.Is(err, fs.ErrNotExist) {
		return grants, nil
	}
	if err == nil {
		defer file.Close()
		err = json.NewDecoder(file).Decode(&grants)
	}
	if err != nil && !errors.Is(err, io.EOF) || grants == nil {
		return nil, ports.Errorf(ports.CodeStorage,
			"%s is damaged or unreadable. Delete it, and trust your workflows again.", l.path())
	}
	return grants, nil
}

func (l ledger) save(ctx context.Context, entry string, given grant) error {
	return l.writer.Update(ctx, l.path(), func() ([]byte, error) {
		grants, err := l.read(ctx)
		if err != nil || grants[entry] == given {
			return nil, err
		}
		grants[entry] = given
		content, err := json.MarshalIndent(grants, "", "  ")
		return append(content, '\n'), err
	})
}

// grant describes the workflow as far as it has been loaded.
func (l *loader) grant() grant {
	g := grant{Source: l.source.Digest, Interpreter: l.python.Fingerprint}
	if l.worker != nil {
		g.Version = l.worker.Version()
	}
	if l.graph != nil {
		manifest, _ := json.Marshal(l.manifest) // it was JSON a moment ago
		g.Title, g.Graph = l.manifest.Title, digest(manifest)
	}
	return g
}

// doubt says why a grant does not cover what is known of the workflow so far, or is "".
func (l *loader) doubt(given grant) string {
	switch now := l.grant(); {
	case l.source.Source == workflow.Builtin:
		return ""
	case given.Source == "":
		return "has not been trusted"
	case now.Source != given.Source:
		return "has changed since it was trusted"
	case now.Interpreter != given.Interpreter, now.Version != "" && now.Version != given.Version:
		return "was trusted with another Python, or another version of icode"
	case now.Graph != "" && now.Graph != given.Graph:
		return "builds another graph than the one that was trusted"
	}
	return ""
}

// loadTrusted checks the grant before each stage that runs anything, and once the graph is known.
func (l *loader) loadTrusted(ctx context.Context, request ports.WorkflowRequest) error {
	grants, err := l.ledger().read(ctx)
	if err != nil {
		return err
	}
	check := func() error {
		doubt := l.doubt(grants[l.source.Path])
		if request.Trust {
			doubt = ""
		}
		if request.Trust && request.Reviewed != "" && request.Reviewed != l.source.Digest {
			doubt = "has changed since you read it"
		}
		if doubt == "" {
			return nil
		}
		return ports.Errorf(ports.CodeNotConfirmed,
			"The workflow %s %s. Read it, since it can do all that you can, and then pass --trust.",
			l.source.Path, doubt)
	}
	err = inTurn(l.readMetadata, l.findPython, check, func() error { return l.startWorker(ctx) }, check,
		func() error { return l.load(ctx) }, l.checkGraph, check)
	if err != nil || !request.Trust || l.source.Source == workflow.Builtin {
		return err
	}
	return l.ledger().save(ctx, l.source.Path, l.grant())
}
