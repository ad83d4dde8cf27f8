package e2e

const ProjectHook = "hooks:\n  - {id: mark, event: user_prompt_submit, run: {type: command, argv: [git, init, -q, hook-ran]}, execution: {mode: blocking}}\n"
