"""A real kube-apiserver and its etcd, on loopback. It has no nodes, so no pod ever runs."""

import contextlib
import secrets
import socket
import subprocess

from harness import PATIENCE, ROOT, wait_for


def install():
    """The directory with the programs, or None if they cannot be installed."""
    file = ROOT / "scripts/kubernetes-environment.yml"
    script = 'source scripts/environment.sh && install_environment "$0" && prefix_of "$0"'
    result = subprocess.run(
        ["bash", "-c", script, file], cwd=ROOT, stdout=subprocess.PIPE, text=True
    )
    return f"{result.stdout.strip()}/bin" if result.returncode == 0 else None


def free_ports(count):
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


class ControlPlane(contextlib.ExitStack):
    def __init__(self, programs, directory):
        super().__init__()
        self.programs, self.directory = programs, directory
        self.token = secrets.token_hex()
        self.etcd_port, self.peer_port, self.port = free_ports(3)

    def start(self):
        etcd, peer = (f"http://127.0.0.1:{port}" for port in (self.etcd_port, self.peer_port))
        self._spawn(
            "etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
        )
        (self.directory / "tokens.csv").write_text(f"{self.token},admin,1,system:masters\n")
        (self.directory / "kubeconfig").touch()
        key = ["openssl", "genrsa", "-out", self.directory / "accounts.key", "2048"]
        subprocess.run(key, check=True, capture_output=True)
        server = self._spawn(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self.port}",
            "--cert-dir=.",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
        )

        def is_ready():
            assert server.poll() is None, (self.directory / "kube-apiserver.log").read_text()
            return self.kubectl("get", "--raw", "/readyz").returncode == 0

        wait_for(is_ready)

    def kubectl(self, *arguments, stdin=""):
        connection = [
            "--kubeconfig=kubeconfig",
            "--cache-dir=cache",
            f"--server=https://127.0.0.1:{self.port}",
            "--certificate-authority=apiserver.crt",
            f"--token={self.token}",
        ]
        return subprocess.run(
            [f"{self.programs}/kubectl", *connection, *arguments],
            cwd=self.directory,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def _spawn(self, program, *arguments):
        log = self.enter_context((self.directory / f"{program}.log").open("w"))
        command = [f"{self.programs}/{program}", *arguments]
        process = subprocess.Popen(command, cwd=self.directory, stdout=log, stderr=log)
        self.enter_context(process)
        self.callback(process.kill)
        return process
