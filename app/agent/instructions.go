package agent

import (
	"context"

	"icode/app/prompt"
	"icode/ports"
)

// folderInstructions are those of the subfolders that the latest calls were the first to touch.
func (r *run) folderInstructions(ctx context.Context) []ports.Notice {
	notices, warnings := prompt.Nested{
		Project:       r.Project,
		Files:         r.workspace.Approval.Unasked(r.Config.Settings(), r.Project.Dir),
		UserHome:      r.workspace.Machine.UserHome,
		ContextTokens: r.Model.MaxContextTokens,
	}.Notices(ctx, r.kit.Host.Items())
	for _, warning := range warnings {
		r.kit.Host.Emit(warning)
	}
	return notices
}
