package profiles

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"icode/app/frontmatter"
	"icode/app/tools/catalog"
	"icode/app/userfile"
	"icode/domain/profile"
	"icode/ports"
)

// agentFile is an agent's file, which need not exist, in either format.
type agentFile struct {
	path   string
	exists bool
	// shared marks a project's file, which others read too.
	shared bool
	// name is the one that a Markdown file has without writing it.
	name     string
	content  []byte
	markdown profile.Markdown
	// document is what it says, secrets and all.
	document ports.Node
}

// openAgent refuses a file that does not parse, since nothing in it could be kept.
func (c agentFiles) openAgent(agent ports.AgentProfile) (file agentFile, err error) {
	file = agentFile{path: agent.Path, exists: true, shared: agent.Source == ports.SourceProject, name: agent.Name}
	if file.content, err = c.Files.Read(file.path); err != nil {
		return file, err
	}
	if userfile.IsYAML(file.path) {
		file.document, err = c.Files.YAML.Parse(file.path, file.content)
		return file, err
	}
	parsed, err := frontmatter.Parse(c.Files.YAML, file.path, file.content)
	file.markdown = profile.Markdown{Source: agent.Source, Fields: parsed.Fields, Body: parsed.Body()}
	file.document = file.markdown.Document(agent.Name)
	return file, err
}

// agentFileFor is the file of an agent's name, or else a new one in the format of a document.
func (c agentFiles) agentFileFor(name string, document ports.Node) (agentFile, error) {
	if entry, _ := c.agentNamed(name); entry.Profile.Path != "" {
		return c.openAgent(entry.Profile)
	}
	path, err := c.freePath(c.Profiles.Folder(), name, document)
	return agentFile{path: path}, err
}

func (c agentFiles) freePath(folder, name string, document ports.Node) (string, error) {
	path := filepath.Join(folder, filepath.Base(name)+".yaml")
	if profile.IsMarkdown(document) {
		path = filepath.Join(folder, filepath.Base(name)+".md")
	}
	if _, err := c.Files.Files.Stat(path); err == nil {
		return "", ports.Errorf(ports.CodeInvalidInput,
			"%s holds another profile. Rename that file, or choose another name.", path)
	}
	return path, nil
}

// checkOurs refuses a file in the folders of Claude Code and Kiki, which icode only reads.
func (c agentFiles) checkOurs(path string) error {
	holds := func(folder string) bool { return folder != "" && folder != c.Deps.Home && ports.Within(folder, path) }
	theirs := slices.Concat([]string{c.ClaudeHome(), c.KikiHome()}, c.Places(".claude"), c.Places(".kiki"))
	if slices.ContainsFunc(theirs, holds) {
		return ports.Errorf(ports.CodeInvalidInput,
			"icode only reads another program's files. Clone the agent, or change %s yourself.",
			path)
	}
	return nil
}

// write checks a profile just as it will be read, and reports whether the file changed.
func (a Agents) write(c agentFiles, file agentFile, document ports.Node) (changed bool, err error) {
	if err := c.checkOurs(file.path); err != nil {
		return false, err
	}
	render := c.renderMarkdown
	if userfile.IsYAML(file.path) {
		render = c.renderYAML
	}
	content, fault, err := render(file, document)
	switch {
	case err != nil:
		return false, err
	case fault != nil: // its place is one in a file that does not exist in this form
		return false, ports.Errorf(ports.CodeInvalidInput, "%s", withoutPlace(fault.Error(), file.path))
	case len(content) > ports.MaxYAMLBytes:
		return false, ports.Errorf(ports.CodeInvalidInput, "the profile is larger than 1 MiB; shorten it")
	case file.exists && bytes.Equal(content, file.content):
		return false, nil
	case file.shared && profile.Mask(document).Equal(document): // it holds no secret
		return true, a.Private.Rewrite(file.path, content)
	}
	return true, a.Private.WritePrivate(file.path, content)
}

// renderYAML gives the new content, and the fault that loading it would find.
func (c agentFiles) renderYAML(file agentFile, document ports.Node) (content []byte, fault, err error) {
	if profile.IsMarkdown(document) {
		return nil, nil, ports.Errorf(ports.CodeInvalidInput,
			"%s is a YAML profile, and cannot take a Markdown one. Choose another name.", file.path)
	}
	if content, err = c.Files.YAML.Rewrite(file.path, file.content, document); err != nil {
		return nil, nil, err
	}
	document, fault = c.Files.YAML.Parse(file.path, content)
	entry := profile.FromYAML(catalog.Tools(), document)
	before := profile.FromYAML(catalog.Tools(), file.document).Profile.MCP
	for _, server := range entry.Profile.MCP { // loading would only leave such a server out
		faultyBefore := func(old ports.MCPServer) bool { return old.Name == server.Name && old.Problem != "" }
		if server.Problem != "" && !slices.ContainsFunc(before, faultyBefore) {
			fault = cmp.Or[error](fault,
				ports.Errorf(ports.CodeInvalidInput, "MCP server %s: %s", server.Name, server.Problem))
		}
	}
	return content, cmp.Or(fault, entry.Err), nil
}

// renderMarkdown is renderYAML for the other format.
func (c agentFiles) renderMarkdown(file agentFile, document ports.Node) (content []byte, fault, err error) {
	if !profile.IsMarkdown(document) { // the same keys would mean something else: no tools listed is all of them here
		return nil, nil, ports.Errorf(ports.CodeInvalidInput,
			"%s is a Markdown profile. Read it first, and keep its %s key.", file.path, ports.AgentKeyFormat)
	}
	revised, err := file.markdown.Revised(document, file.name)
	if err != nil {
		return nil, nil, err
	}
	content, err = frontmatter.Rewrite(c.Files.YAML, file.path, file.content, revised.Fields, revised.Body)
	if err != nil {
		return nil, nil, err
	}
	return content, c.Profiles.CheckMarkdown(file.path, cmp.Or(revised.Source, ports.SourceUser), content), nil
}
