"""Three agents read a change side by side, and a fourth checks what they found.

icode workflow run review --input "the last commit"
"""

from chrys.workflows import WorkflowBuilder, WorkflowValue

ANGLES = {
    "correctness": "wrong results, missed cases, races and lost errors",
    "security": "untrusted input, leaked secrets and missing checks of permission",
    "tests": "changed behaviour that no test would catch",
}


def brief(value: WorkflowValue) -> str:
    return "Review " + (value.text.strip() or "the uncommitted changes in this repository.")


wf = WorkflowBuilder("Review from three angles", description="The input says what to review.")
task = wf.python("task", brief)
readers = [
    wf.agent(name, profile="QA", instructions_suffix=f"Look only for {faults}. Give the file and line of each.")
    for name, faults in ANGLES.items()
]
report = wf.agent(
    "report",
    profile="QA",
    instructions_suffix="You are given a task and three reviews. Check each finding against the code. "
    "List those that hold, once each and the worst first.",
)

for reader in readers:
    wf.edge(task, reader)
wf.join([task, *readers], report)
wf.start(task)
wf.output(report)
workflow = wf.build()
