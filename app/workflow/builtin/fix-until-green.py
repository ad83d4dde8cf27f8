"""Runs a command, and has an agent mend the code until the command passes.

icode workflow run fix-until-green --input "go test ./..."
"""

import subprocess

from chrys.workflows import BuilderScope, NodeContext, NodeHandle, WorkflowBuilder, WorkflowValue

FIXES = 5


def check(value: WorkflowValue, ctx: NodeContext) -> WorkflowValue:
    state = value.data or {"command": value.text.strip(), "runs": 0}
    command = state["command"]
    if not command:
        raise ValueError("give the command that runs the tests as the input")
    ctx.emit(f"$ {command}")
    run = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    state = {"command": command, "runs": state["runs"] + 1, "green": run.returncode == 0}
    if state["green"]:
        return WorkflowValue(f"`{command}` passes.", state)
    output = run.stdout.decode(errors="replace")[-8000:]
    return WorkflowValue(f"`{command}` fails. Find the cause and fix it. Its output ends:\n\n{output}", state)


def attempt(scope: BuilderScope) -> tuple[NodeHandle, NodeHandle]:
    test = scope.python("test", check, timeout=1800)
    fix = scope.agent("fix", profile="Code", instructions_suffix="Do not weaken, skip or delete a test.")
    verdict = scope.python("verdict", lambda value: value)
    scope.edge(test, fix, when=lambda value: not value.data["green"] and value.data["runs"] <= FIXES)
    # An agent drops data, so the next round gets the test's own value.
    scope.join([test, fix], verdict, combine=lambda sources: sources[0].value)
    return test, verdict


wf = WorkflowBuilder("Fix until green", description="The input is the command that runs the tests.")
rounds = wf.loop("rounds", attempt, lambda value: value.data["green"], FIXES + 1, "fail")
wf.start(rounds)
wf.output(rounds)
workflow = wf.build()
