package agent

import (
	"slices"

	"icode/app/goal"
	"icode/domain/profile"
	"icode/ports"
)

// withGoalTool adds the goal tool to a list if the profile names it, or else once the user has set a goal.
func (b *basis) withGoalTool(list func() []ports.Tool) func() []ports.Tool {
	named, keeper := b.gets(goal.Spec()), b.kit.Goals
	tool := keeper.Tool(named)
	return func() []ports.Tool {
		if named || keeper.InUse() && b.CanReportOnGoals() {
			return append(list(), tool)
		}
		return list()
	}
}

// CanReportOnGoals reports whether nothing in the profile or its position keeps the goal tool from the agent.
func (b *basis) CanReportOnGoals() bool {
	named := b.Profile
	named.ToolKinds = append(slices.Clip(named.ToolKinds), ports.KindGoal)
	return profile.GetsTool(b.catalog, named, b.role(), goal.Spec())
}
