// Package trajectory analyses a stored session, and writes the result as a trace, JSON or CSV.
package trajectory

import (
	"context"
	"path/filepath"

	"icode/app/export"
	"icode/domain/trajectory"
	"icode/ports"
)

// Service reads sessions. It changes nothing in the store and needs no claim.
type Service struct {
	Store    ports.SessionStore
	Changes  ports.ChangeReader
	Parser   ports.ShellParser
	Settings func(dir string) ports.Settings
	Files    ports.Files
	// StoreDir is the store's folder, in which no export is written.
	StoreDir string
}

// Analyze takes an id, or a unique start of one.
func (s Service) Analyze(ctx context.Context, id string) (trajectory.Analysis, error) {
	tree, err := export.Read(ctx, s.Store, id)
	if err != nil {
		return trajectory.Analysis{}, err
	}
	record := tree.Session
	log, err := s.Changes.Log(ctx, record.ID)
	if err != nil {
		return trajectory.Analysis{}, err
	}
	changed := map[int][]string{}
	for _, turn := range log.Turns {
		for _, name := range turn.Files {
			changed[turn.Turn] = append(changed[turn.Turn], ports.AbsPath(record.Dir, "", name))
		}
	}
	commands := trajectory.NewCommands(s.Parser, s.Settings(record.Dir).Text(ports.VerifyCommands))
	return trajectory.Analyze(tree, trajectory.Evidence{Commands: commands, Changed: changed}), nil
}

// Format is a form in which an analysis is written.
type Format string

// The formats.
const (
	Perfetto    Format = "perfetto"
	JSON        Format = "json"
	CSV         Format = "csv"
	FindingsCSV Format = "findings-csv"
)

// Encode writes an analysis. Unless it is sensitive, it holds no path, command or message.
func Encode(a trajectory.Analysis, format Format, sensitive bool) ([]byte, error) {
	r := report{a, sensitive}
	switch format {
	case JSON:
		return export.Indented(r.document())
	case CSV:
		return table(r.turnRows())
	case FindingsCSV:
		return table(r.findingRows())
	default:
		return r.trace()
	}
}

// Save writes a private file at an absolute path, with its folders. Only with force does it replace one.
func (s Service) Save(ctx context.Context, path string, content []byte, force bool) error {
	info, err := s.Files.Stat(path)
	switch exists := err == nil; {
	case ports.Within(s.resolved(s.StoreDir), s.resolved(path)):
		return ports.Errorf(ports.CodeInvalidInput, "%s is in the session store. Name a file outside it.", path)
	case exists && info.IsDir():
		return ports.Errorf(ports.CodeInvalidInput,
			"%s is a folder. Name a file, such as %s.", path, filepath.Join(path, "trace.json"))
	case exists && !force:
		return ports.Errorf(ports.CodeInvalidInput, "%s exists already. Add --force, or name another file.", path)
	}
	if err := s.Files.Write(ctx, path, content, 0o600); err != nil {
		return ports.Errorf(ports.CodeStorage, "Cannot write the export to %s: %w.", path, err)
	}
	return nil
}

func (s Service) resolved(path string) string {
	if target, err := s.Files.Resolve(path); err == nil {
		return target
	}
	return path
}

// report is an analysis on its way out.
type report struct {
	trajectory.Analysis
	sensitive bool
}

// private hides a path or a command behind its digest.
func (r report) private(text string) string {
	if r.sensitive {
		return text
	}
	return "redacted:" + trajectory.Digest(text)
}

// identity names a step, so that calls with the same arguments have the same name.
func (r report) identity(step ports.TimedStep) string {
	switch {
	case r.sensitive && step.Title.Subject != "":
		return step.Name + " " + step.Title.Subject
	case step.Fingerprint != "":
		return step.Name + " (#" + step.Fingerprint[:8] + ")"
	case step.Name != "" && step.Kind != ports.StepCompaction:
		return step.Name
	}
	return string(step.Kind)
}
