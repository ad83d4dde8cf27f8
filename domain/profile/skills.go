package profile

import (
	"strings"

	"icode/ports"
)

func skillOptions(d *ports.Decoder, node ports.Node) ports.SkillOptions {
	skills := d.Map(node, "paths", "script_timeout", "script_extensions",
		"auto_load_user_agents_skills", "auto_load_cwd_agents_skills", "inline")
	timeout := skills.Get("script_timeout")
	options := ports.SkillOptions{
		Paths:            d.Texts(skills.Get("paths")),
		NoShared:         !d.Bool(skills.Get("auto_load_user_agents_skills"), true),
		NoProject:        !d.Bool(skills.Get("auto_load_cwd_agents_skills"), true),
		ScriptTimeout:    d.Int(timeout, 0),
		ScriptExtensions: scriptExtensions(d, skills.Get("script_extensions")),
	}
	if timeout.Kind != ports.NodeNull && options.ScriptTimeout <= 0 {
		d.Fail(timeout, "%s is %s; write a number of seconds above 0", timeout.Key, timeout.Describe())
	}
	for _, item := range d.List(skills.Get("inline")) {
		options.Inline = append(options.Inline, inlineSkill(d, item))
	}
	return options
}

func scriptExtensions(d *ports.Decoder, node ports.Node) *[]string {
	if node.Kind == ports.NodeNull {
		return nil
	}
	extensions := []string{}
	for _, text := range d.Texts(node) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
			extensions = append(extensions, "."+strings.ToLower(strings.TrimLeft(word, "*.")))
		}
	}
	return &extensions
}

// inlineSkill leaves the name and description unchecked: a bad one costs only that skill.
func inlineSkill(d *ports.Decoder, node ports.Node) ports.InlineSkill {
	node = d.Map(node, "name", "description", "instructions", "resources", "scripts")
	ignoreUnlessEmpty(d, node.Get("scripts"), "only a skill with a folder has scripts")
	skill := ports.InlineSkill{
		Name:         d.Text(node.Get("name")),
		Description:  d.Text(node.Get("description")),
		Instructions: instructions(d, node.Get("instructions")),
	}
	for _, item := range d.List(node.Get("resources")) {
		item = d.Map(item, "name", "description", "content", "path")
		ignoreUnlessEmpty(d, item.Get("path"), "write the text as content")
		resource := ports.InlineResource{Name: d.Text(item.Get("name")), Description: d.Text(item.Get("description")), Content: item.Get("content").Text}
		switch {
		case d.Text(item.Get("content")) == "":
		case resource.Name == "":
			d.Warn(item, "%s is ignored; give it a name", item.Key)
		default:
			skill.Resources = append(skill.Resources, resource)
		}
	}
	return skill
}
