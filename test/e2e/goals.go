package e2e

import fake "icode/test/fakemodel"

// ReportGoal is the model's word on how its goal stands.
func ReportGoal(status string) fake.Step {
	return fake.Call("goal", fake.Args{"action": "update", "status": status, "reason": "I need the password."})
}
