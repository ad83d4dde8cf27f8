"""Lets Harbor run icode on its tasks: harbor run -a icode_harbor:Icode -m anthropic/MODEL ...

Harbor logs each command, and its Docker backend puts variables on a command line. So the task
and the key travel in files, which are deleted before icode starts.
"""

import asyncio
import json
import shlex
import shutil
import tempfile
import uuid
from pathlib import Path, PurePosixPath

from harbor.agents.capabilities import AgentCapabilities
from harbor.agents.installed.base import BaseInstalledAgent
from harbor.agents.options import InstalledAgentOptions
from harbor.environments.base import BaseEnvironment
from harbor.models.agent.context import AgentContext
from pydantic import Field

INSTALLED = PurePosixPath("/installed-agent")
BINARY = INSTALLED / "icode"
TRAJECTORY = "trajectory.json"
STOP_SECONDS = 10

# icode ends what it started, and a verifier may expect a server to be up.
INSTRUCTIONS = (
    "Background jobs end when you finish. Start a program that has to keep running after that "
    "with `setsid COMMAND >LOG 2>&1 &`.\n"
)

# The providers whose variables are not NAME_API_KEY and NAME_BASE_URL.
VARIABLES = {
    "azure": ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_BASE_URL"),
    "bedrock": ("AWS_BEARER_TOKEN_BEDROCK", "BEDROCK_BASE_URL"),
    "glm": ("ZAI_API_KEY", "ZAI_BASE_URL"),
    "vertex": ("VERTEX_ACCESS_TOKEN", "VERTEX_BASE_URL"),
}


def provider_variables(model: str) -> tuple[str, str]:
    """Names the variables that hold the key and the address for a provider/model-id."""
    provider, _, model_id = model.partition("/")
    provider = provider.lower().removesuffix("-openai")
    if not (provider.isascii() and provider.isalpha() and model_id):
        raise ValueError(f"icode needs a model as provider/model-id, and got {model!r}. Name one with -m.")
    return VARIABLES.get(provider, (f"{provider.upper()}_API_KEY", f"{provider.upper()}_BASE_URL"))


def as_message(instruction: str) -> str:
    """Keeps a task that starts like a slash command from being run as one."""
    return "Task:\n" + instruction if instruction.lstrip().startswith("/") else instruction


class IcodeOptions(InstalledAgentOptions):
    binary: str = Field(default="icode", description="The icode to upload, built for the task's Linux.")
    agent: str = Field(default="Code", description="The built-in agent to run.")
    max_steps: int | None = Field(default=None, ge=1, description="Fail after this many model replies.")
    max_cost: float | None = Field(default=None, gt=0, description="Fail at this many US dollars.")
    check: str | None = Field(default=None, description="A command that must pass before the agent may stop.")


class Icode(BaseInstalledAgent):
    capabilities = AgentCapabilities(atif=True, reasoning_effort=True)
    options_model = IcodeOptions
    options: IcodeOptions

    @staticmethod
    def name() -> str:
        return "icode"

    def get_version_command(self) -> str:
        return f"{BINARY} --version"

    async def install(self, environment: BaseEnvironment) -> None:
        binary = shutil.which(Path(self.options.binary).expanduser())
        if binary is None:
            raise RuntimeError(f"There is no program {self.options.binary}. Name a Linux icode with --ak binary=PATH.")
        await environment.upload_file(Path(binary).resolve(), str(BINARY))
        await self.exec_as_root(environment, f"chmod 755 {BINARY}")
        if (await environment.exec(self.get_version_command())).return_code != 0:
            raise RuntimeError(f"{binary} does not run in the task's environment. Name a build for its Linux and CPU.")
        if (await environment.exec("ls /etc/ssl/certs/*.crt")).return_code != 0:
            await self.ensure_system_dependencies(environment, ("ca_certificates",))

    async def run(self, instruction: str, environment: BaseEnvironment, context: AgentContext) -> None:
        home = INSTALLED / f"home-{uuid.uuid4().hex}"
        await self._stage(environment, home, as_message(self.render_instruction(instruction)))
        logs = shlex.quote(str(self.environment_logs_dir))
        try:
            await self.exec_as_agent(
                environment,
                f"mkdir -p {logs} && . {home}/variables && exec <{home}/task && rm {home}/variables {home}/task"
                f" && echo $$ >{home}/pid && export CHRYS_HOME={home} CHRYS_SESSION_TITLE_AUTO=0"
                f" && exec {BINARY} {shlex.join(self.arguments())} >{logs}/icode.json",
            )
        except asyncio.CancelledError:  # Harbor's timeout ends the wait, and not the program
            await self._stop(environment, home)
            raise
        finally:
            await self._export(environment, home)

    def arguments(self) -> list[str]:
        flags = {
            "model": self.model_name,
            "agent": self.options.agent,
            "effort": self.options.reasoning_effort,
            "max-steps": self.options.max_steps,
            "max-cost": self.options.max_cost,
            "check": self.options.check,
        }
        return ["run", "--json", "--task=-", *(f"--{k}={v}" for k, v in flags.items() if v is not None)]

    def variables(self) -> str:
        """A shell script that sets the key and the address of the model's provider, and no other's."""
        values = {name: self._get_env(name) for name in provider_variables(self.model_name or "")}
        return "".join(f"export {name}={shlex.quote(value)}\n" for name, value in values.items() if value)

    async def _stage(self, environment: BaseEnvironment, home: PurePosixPath, task: str) -> None:
        variables = self.variables()
        user = int((await self.exec_as_agent(environment, "id -u")).stdout.split()[-1])
        await self.exec_as_root(environment, f"mkdir -m 700 {home}")
        with tempfile.TemporaryDirectory() as folder:
            for name, text in {"task": task, "variables": variables, "AGENTS.md": INSTRUCTIONS}.items():
                file = Path(folder, name)
                file.write_bytes(text.encode())
                await environment.upload_file(file, str(home / name))
        await self.exec_as_root(environment, f"chown -R {user} {home}")

    async def _stop(self, environment: BaseEnvironment, home: PurePosixPath) -> None:
        """Interrupts icode, so that it ends its commands and changes nothing while the task is verified."""
        await environment.exec(
            f"pid=$(cat {home}/pid) && kill $pid || exit;"
            f" for _ in $(seq {STOP_SECONDS}); do kill -0 $pid || exit; sleep 1; done; kill -9 $pid"
        )

    async def _export(self, environment: BaseEnvironment, home: PurePosixPath) -> None:
        """Writes the trajectory among the logs. A failure here must not hide how the run ended."""
        sessions = f"CHRYS_HOME={home} {BINARY} sessions"
        target = shlex.quote(str(self.environment_logs_dir / TRAJECTORY))
        try:
            await self.exec_as_agent(environment, f"rm -f {target}")
            listed = await self.exec_as_agent(environment, f"{sessions} --json 2>/dev/null")
            for session in json.loads(listed.stdout)[:1]:  # the last active: the agent may have run icode too
                await self.exec_as_agent(
                    environment,
                    f"{sessions} export {shlex.quote(session['id'])} --format atif --output {target}"
                    f" && chmod -R a+rX {target}*",  # Harbor reads it as another user
                )
        except (RuntimeError, ValueError) as error:
            self.logger.warning("icode's trajectory could not be exported: %s", error)

    def populate_context_post_run(self, context: AgentContext) -> None:
        path = self.logs_dir / TRAJECTORY
        if not path.is_file():
            return
        totals = json.loads(path.read_bytes())["final_metrics"]
        context.n_input_tokens = totals["total_prompt_tokens"]
        context.n_cache_tokens = totals["total_cached_tokens"]
        context.n_output_tokens = totals["total_completion_tokens"]
        context.cost_usd = totals.get("total_cost_usd")
