# The suite starts this as its client. It hands the scenario to the test, which
# drives icode, and ends when the test removes the file.
printf '%s\n%s' "$1" "${MCP_CONFORMANCE_CONTEXT:-}" >"$HOME/scenario.part"
mv "$HOME/scenario.part" "$HOME/scenario"
while [ -e "$HOME/scenario" ]; do sleep 0.1; done
