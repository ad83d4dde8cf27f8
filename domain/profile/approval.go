package profile

import (
	"strings"

	"icode/ports"
)

func approvalLevels(d *ports.Decoder, node ports.Node) ports.ApprovalLevels {
	d.StrictMap(node, "default", "overrides", "user_can_override")
	levels := ports.ApprovalLevels{Required: requires(d, node.Get("default"))}
	if overrides := node.Get("overrides"); overrides.Kind != ports.NodeNull {
		levels.Overrides = map[string]bool{}
		var keys []string
		for _, field := range overrides.Fields {
			keys = append(keys, field.Name)
			if field.Value.Kind != ports.NodeNull {
				levels.Overrides[field.Name] = requires(d, field.Value)
				checkLevel(d, field, levels.Overrides[field.Name])
			} else {
				d.Fail(field.Value, "%s is empty; write require, auto or skip", field.Value.Key)
			}
		}
		d.Map(overrides, keys...)
	}
	return levels
}

// checkLevel refuses a requirement that can match nothing. A waiver that cannot is harmless.
func checkLevel(d *ports.Decoder, field ports.Field, required bool) {
	if err := checkOverride(d.Tools, field.Name); err != nil && required {
		d.Fail(field.Value, "this override can match nothing: %v", err)
	} else if err != nil {
		d.Warn(field.Value, "this override can match nothing: %v", err)
	}
}

func requires(d *ports.Decoder, node ports.Node) bool {
	level := strings.ToLower(d.Text(node))
	if level != "" && level != "require" && level != "auto" && level != "skip" {
		d.Fail(node, "%s is %s; write require, auto or skip", node.Key, node.Describe())
	}
	return level == "require"
}

func shellFilter(d *ports.Decoder, node ports.Node) ports.ShellFilter {
	preset := node
	if !node.IsScalar() {
		preset = d.StrictMap(node, "preset", "mode", "commands", "allow_redirections", "allow_subshells").Get("preset")
	}
	switch strings.ToLower(d.Text(preset)) {
	case "":
	case "unrestricted":
		return ports.ShellFilter{}
	case "read_only":
		return ports.ShellFilter{Programs: strings.Fields(readOnlyPreset), NoRedirections: true, NoSubshells: true}
	default:
		d.Fail(preset, "the unknown shell filter preset %s would filter nothing; write read_only or unrestricted", preset.Describe())
	}
	mode := node.Get("mode")
	filter := ports.ShellFilter{
		Programs:       d.Texts(node.Get("commands")),
		Blacklist:      strings.EqualFold(d.Text(mode), "blacklist"),
		NoRedirections: !d.Bool(node.Get("allow_redirections"), true),
		NoSubshells:    !d.Bool(node.Get("allow_subshells"), true),
	}
	if !filter.Blacklist && d.Text(mode) != "" && !strings.EqualFold(d.Text(mode), "whitelist") {
		d.Fail(mode, "%s is %s; write whitelist or blacklist", mode.Key, mode.Describe())
	}
	if len(filter.Programs) > 0 {
		return filter
	}
	if filter.NoRedirections || filter.NoSubshells {
		d.Fail(node, "a shell filter with no commands would filter nothing; list some")
	}
	return ports.ShellFilter{}
}

// readOnlyPreset goes by name alone, so some of these can still change things.
const readOnlyPreset = `ls cat head tail wc file stat du df tree find grep egrep fgrep rg sed awk cut sort uniq tr diff cmp comm
	nl jq echo printf pwd cd which type basename dirname realpath readlink date uname whoami test true false
	git python python3 node go curl`
