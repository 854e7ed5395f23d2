"""Try the course on a JupyterHub that only this computer can reach: python -m deploy.hub

It needs git and npm, and installs the wheel, JupyterHub and nbgitpuller under build/. Any name
signs in, and every server runs as you, so this is for a trial and never for a class.
"""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / "build" / "hub"
FIRST = "00_start_here.ipynb"
FOR_A_TRIAL = """
load_subconfig({config!r})
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args += ["--allow-root", "--LabApp.expose_app_in_browser=True"]
"""


@dataclass(frozen=True)
class Hub:
    """A running hub, and the repository that students pull the chapters from."""

    url: str
    password: str
    chapters: Path
    pid: int

    def handout_link(self, chapter: str = FIRST) -> str:
        query = {"repo": self.chapters, "urlpath": f"lab/tree/{self.chapters.name}/{chapter}"}
        return f"{self.url}/hub/user-redirect/git-pull?{urlencode(query)}"


def install() -> None:
    """Install what is missing, and the checkout's wheel afresh."""
    venv.create(HOME, with_pip=True, symlinks=True)
    pip = [HOME / "bin" / "python", "-m", "pip", "install", "--quiet", "--prefer-binary"]
    subprocess.run([*pip, "jupyterhub>=5.3", "nbgitpuller", ROOT], check=True)
    if not (HOME / "bin" / "configurable-http-proxy").exists():
        npm = ["npm", "install", "--silent", "--global", "--prefix", HOME]
        subprocess.run([*npm, "configurable-http-proxy"], check=True)


def publish(chapters: Path) -> None:
    """Commit the chapters as they now are."""
    author = ["-c", "user.name=Instructor", "-c", "user.email=instructor@example.org"]
    for words in (["init"], ["add", "."], [*author, "commit", "--message", "Publish the chapters"]):
        subprocess.run(["git", *words], cwd=chapters, check=True, capture_output=True)


@contextmanager
def running_hub() -> Iterator[Hub]:
    """A hub with no students yet. All that they save is deleted at the end."""
    install()
    with tempfile.TemporaryDirectory() as scratch:
        folder, ports, password = Path(scratch), _free_ports(3), secrets.token_urlsafe(12)
        chapters = folder / "chapters"
        subprocess.run(
            [HOME / "bin" / "ols-widgets", "chapters", chapters], check=True, capture_output=True
        )
        publish(chapters)
        settings = FOR_A_TRIAL.format(
            config=str(ROOT / "deploy" / "jupyterhub_config.py"),
            ports=ports,
            password=password,
            homes=f"{folder}/home/{{username}}",
        )
        (folder / "trial.py").write_text(settings, encoding="utf-8")
        environment = os.environ | {"PATH": f"{HOME / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        with (HOME / "hub.log").open("w") as log:
            command = [HOME / "bin" / "jupyterhub", "--config", "trial.py"]
            hub = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
            )
        try:
            while "JupyterHub is now running" not in (said := (HOME / "hub.log").read_text()):
                if hub.poll() is not None:
                    sys.exit(f"JupyterHub did not start:\n{said}")
                time.sleep(0.2)
            yield Hub(f"http://127.0.0.1:{ports[0]}", password, chapters, hub.pid)
        finally:
            hub.terminate()  # It ends the proxy and the students' servers.
            hub.wait()


def _free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


if __name__ == "__main__":
    for ending in (signal.SIGTERM, signal.SIGHUP):  # These too should stop the hub.
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running_hub() as trial:
        print(f"Open {trial.handout_link()}")
        print(
            f"Sign in with any name and the password {trial.password}. Ctrl-C stops the hub.",
            flush=True,
        )
        while True:
            time.sleep(60)
