"""misa-llm, which pins a model server's container, on synthetic device trees."""

import os
import re
import socket
import subprocess

import pytest
from device_trees import MI300X, RYZEN_AI_MAX, Machine
from harness import MISA, OPENER, ROOT, wait_for

LAUNCHER = MISA.with_name("misa-llm")


def settings(machine, **more):
    key = {"MISA_MODEL_SERVER_KEY_FILE": str(machine.dev / "key"), "PATH": os.environ["PATH"]}
    return machine.environment | key | more


def launch(machine, *command, **more):
    environment = settings(machine, **more)
    return subprocess.run([LAUNCHER, *command], env=environment, capture_output=True, text=True)


def given(machine, vendor="amd", **more):
    """The environment that the server would get."""
    result = launch(machine, vendor, "env", **more)
    assert result.returncode == 0, result.stderr
    return dict(line.partition("=")[::2] for line in result.stdout.splitlines())


@pytest.mark.parametrize(
    ("count", "more", "index", "percent"),
    [
        (8, {}, "4", "85"),
        (4, {}, "0", "50"),
        (1, {}, "0", "50"),
        (4, {"MISA_ROUTE_DEVICE": "cpu"}, "0", "85"),
        (8, {"MISA_LLM_DEVICE": "gpu:1"}, "1", "50"),
        (8, {"MISA_HABITAT_DEVICE": "gpu:4"}, "4", "50"),
        (1, {"MISA_LLM_MEMORY_PERCENT": "70"}, "0", "70"),
    ],
)
def test_it_takes_its_slot_and_less_memory_where_it_shares(tmp_path, count, more, index, percent):
    server = given(Machine.of(tmp_path, *[MI300X] * count), **more)
    assert (server["ROCR_VISIBLE_DEVICES"], server["MISA_LLM_MEMORY_PERCENT"]) == (index, percent)


def test_llama_server_is_told_to_leave_the_rest_of_a_ryzens_memory(tmp_path):
    assert given(Machine.of(tmp_path, RYZEN_AI_MAX))["MISA_LLM_SPARE_MIB"] == str(48 << 10)


def test_a_server_for_the_cpu_sees_no_gpu_whatever_the_services_use(tmp_path):
    server = given(Machine.of(tmp_path, MI300X), "cpu", MISA_DEVICE="gpu", MISA_REQUIRE_GPU="1")
    assert server["ROCR_VISIBLE_DEVICES"] == ""
    assert "MISA_LLM_SPARE_MIB" not in server


def test_sglang_gets_its_limit_and_a_key_that_no_command_line_shows(tmp_path):
    machine = Machine.of(tmp_path / "machine", MI300X)
    (tmp_path / "python3").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "python3").chmod(0o755)
    more = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "TMPDIR": tmp_path, "MISA_LLM_MODEL": "a/b"}
    script = ROOT / "deploy/image/sglang.sh"
    command = launch(machine, "amd", script, **more).stdout
    key = (machine.dev / "key").read_text().strip()
    assert "--model-path a/b" in command
    assert "--mem-fraction-static 0.50" in command
    assert key not in command
    assert key in next(tmp_path.glob("*.yaml")).read_text()
    assert "needs a GPU" in launch(machine, "amd", script, MISA_LLM_DEVICE="cpu", **more).stderr


def test_its_gpu_is_in_the_metrics_while_the_server_lives(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def scrape():
        try:
            return OPENER.open(f"http://{address}/metrics").read().decode()
        except OSError:
            return ""

    environment = settings(Machine.of(tmp_path, MI300X), MISA_METRICS_ADDRESS=address)
    with subprocess.Popen([LAUNCHER, "amd", "cat"], env=environment, stdin=subprocess.PIPE):
        pattern = r'misa_gpu_power_watts\{.*service="llm".*\} 412.5'
        wait_for(lambda: re.search(pattern, scrape()), patience=60)
    wait_for(lambda: not scrape(), patience=60)
