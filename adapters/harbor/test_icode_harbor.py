"""The adapter's parts. They need Harbor, so test/interop runs them, along with whole trials."""

import asyncio
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from harbor.models.agent.context import AgentContext

from icode_harbor import Icode, as_message, provider_variables


class AdapterTest(unittest.TestCase):
    def setUp(self) -> None:
        self.logs = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def agent(self, **options: object) -> Icode:
        return Icode(logs_dir=self.logs, model_name="anthropic/claude-x", **options)

    def test_each_provider_has_its_variables(self) -> None:
        for model, key in {
            "anthropic/claude-x": "ANTHROPIC_API_KEY",
            "openrouter/qwen/qwen3": "OPENROUTER_API_KEY",
            "glm-openai/glm-5": "ZAI_API_KEY",
            "bedrock/x": "AWS_BEARER_TOKEN_BEDROCK",
        }.items():
            self.assertEqual(provider_variables(model)[0], key)

    def test_a_model_needs_a_provider(self) -> None:
        for model in ["", "claude-x", "anthropic/", "a;b/c"]:
            with self.assertRaisesRegex(ValueError, "provider/model-id"):
                provider_variables(model)

    def test_a_task_is_never_a_slash_command(self) -> None:
        self.assertEqual(as_message(" /review the code"), "Task:\n /review the code")
        self.assertEqual(as_message("Fix /app"), "Fix /app")

    def test_only_the_providers_key_goes_along_and_stays_text(self) -> None:
        key = "a'b $(echo c) `echo d`\n\"e\\"
        with mock.patch.dict(os.environ, ANTHROPIC_API_KEY=key, OPENAI_API_KEY="other"):
            script = self.agent().variables()
        self.assertNotIn("other", script)
        shell = subprocess.run(["sh", "-c", script + 'printf %s "$ANTHROPIC_API_KEY"'], capture_output=True, text=True)
        self.assertEqual(shell.stdout, key)

    def test_options_become_flags(self) -> None:
        arguments = self.agent(max_steps=3, max_cost=0.5, check="make test", reasoning_effort="high").arguments()
        self.assertEqual(
            arguments[3:],
            [
                "--model=anthropic/claude-x",
                "--agent=Code",
                "--effort=high",
                "--max-steps=3",
                "--max-cost=0.5",
                "--check=make test",
            ],
        )

    def test_a_misspelt_option_is_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "max_step"):
            self.agent(max_step=3)

    def test_install_says_what_is_wrong_with_the_binary(self) -> None:
        environment = mock.AsyncMock()
        environment.exec.side_effect = lambda command, **_: mock.Mock(
            return_code=126 if "--version" in command else 0, stdout="", stderr=""
        )
        for binary, problem in {"/no/such/icode": "There is no program", "sh": "does not run"}.items():
            with self.assertRaisesRegex(RuntimeError, problem):
                asyncio.run(self.agent(binary=binary).install(environment))

    def test_totals_reach_harbor_and_an_unknown_cost_is_not_zero(self) -> None:
        context = AgentContext()
        self.agent().populate_context_post_run(context)
        self.assertTrue(context.is_empty())

        totals = {"total_prompt_tokens": 30, "total_cached_tokens": 20, "total_completion_tokens": 5}
        (self.logs / "trajectory.json").write_text(json.dumps({"final_metrics": totals}))
        self.agent().populate_context_post_run(context)
        self.assertEqual((context.n_input_tokens, context.n_cache_tokens, context.n_output_tokens), (30, 20, 5))
        self.assertIsNone(context.cost_usd)
