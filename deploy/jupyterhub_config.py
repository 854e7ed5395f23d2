"""A minimal JupyterHub for the course. Install the wheel and nbgitpuller beside it.

As it stands, students sign in with their accounts on this computer, and each server runs as its
student. It listens on loopback alone: put it behind your web server, which has the certificate.
"""

c = get_config()  # noqa: F821

c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.Authenticator.allow_all = True

# A class arrives all at once, so servers are slow to start.
c.Spawner.start_timeout = c.Spawner.http_timeout = 180

# The regressions are small, and idle threads of one student's NumPy would slow the others.
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

c.Spawner.args = [
    # Each chapter that is left open holds a kernel. These end after an hour's rest, and then the
    # server does.
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
    "--ServerApp.shutdown_no_activity_timeout=3600",
    # JupyterLab then needs no network.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
