"""`misa doctor`, pinning and GPU metrics, on captured and synthetic device trees."""

import json
import os
import re
import subprocess

import pytest
from device_trees import (
    DESKTOP_IGPU,
    GIB,
    MI300X,
    RX_5700,
    RX_7900,
    RYZEN_AI_MAX,
    Machine,
    write,
)
from harness import MISA

GPU_SERVICES = ["route", "anomaly", "habitat", "memory"]
SLOTS = [*GPU_SERVICES, "llm"]


def run_doctor(*arguments, **environment):
    inherited = {k: v for k, v in os.environ.items() if not re.search("MISA_|VISIBLE|HSA_", k)}
    environment = inherited | {"MISA_ADDRESS": "unix:/nonexistent"} | environment
    command = [MISA, "doctor", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def doctor(machine, **environment):
    result = run_doctor("--json", *machine.flags, **environment)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def reasons(report):
    """The tests' build is for the CPU, which is a problem wherever there is a GPU."""
    return [p["reason"] for p in report["problems"] if p["reason"] != "CPU_BUILD"]


def taken(report):
    return [a.get("gpu", {}).get("render_node") for a in report["assignments"]]


def gpu_metrics(mesh, service="route"):
    """Each series' value, by its name and the labels that tell it from the service's others."""
    found = {}
    for name, text, value in re.findall(
        r"^misa_gpu_(\w+)\{(.*)\} (\S+)$", mesh.call("/metrics"), re.M
    ):
        labels = dict(re.findall(r'(\w+)="(.*?)"', text))
        if labels.pop("service") == service:
            found["where"] = (labels.pop("pci_address"), labels.pop("partition"))
            found[" ".join([name, *labels.values()])] = float(value)
    return found


def test_it_describes_this_machine_with_no_mesh(tmp_path):
    report = doctor(Machine(tmp_path))
    assert report["cpu"]["thread_count"] == os.cpu_count()
    assert 0 < report["cpu"]["core_count"] <= os.cpu_count()
    assert "sse4_2" in report["cpu"]["vector_instructions"]
    assert report["memory"]["total_bytes"] == os.sysconf("SC_PHYS_PAGES") * os.sysconf(
        "SC_PAGESIZE"
    )
    assert report["disk"]["total_bytes"] > report["disk"]["available_bytes"] > 0
    assert (report["gpus"], report["npu"]["state"], report["problems"]) == ([], "absent", [])
    assert "No MISA gateway answers" in report["mesh_error"]


@pytest.mark.parametrize(
    ("capture", "count", "boards", "first"),
    [
        ("kfd-mi300x-cpx", 63, 8, ("Instinct MI300X", "gfx942", 38, "CPX", 0)),
        ("kfd-mi308x-cpx", 32, 8, ("Instinct MI308X", "gfx942", 20, "CPX", 48 * GIB)),
        ("kfd-mi210", 8, 8, ("Instinct MI210", "gfx90a", 104, "", 0)),
        ("kfd-vega10-old-kernel", 2, 1, ("Instinct MI25", "", 64, "", 17163091968)),
    ],
)
def test_captured_topologies(real_data, tmp_path, capture, count, boards, first):
    report = doctor(Machine.captured(tmp_path, real_data / "gpu" / capture))
    assert len(report["gpus"]) == count
    assert len({gpu["pci_address"] for gpu in report["gpus"]}) == boards
    keys = ("name", "target", "compute_unit_count", "partition_mode", "memory_bytes")
    assert tuple(report["gpus"][0][key] for key in keys) == first
    assert reasons(report) == ([] if first[1] else ["DRIVER_OLD"])


@pytest.mark.parametrize(
    ("capture", "minors"),
    [
        ("kfd-mi300x-cpx", [128, 136, 144, 152, 160]),
        ("kfd-mi308x-cpx", [128, 136, 144, 152, 160]),
        ("kfd-mi210", [130, 131, 129, 128, 134]),  # The kernel numbers these against the bus.
        ("kfd-vega10-old-kernel", [128, 129, 128, 129, 128]),
    ],
)
def test_slots_go_through_captured_boards_by_address(real_data, tmp_path, capture, minors):
    report = doctor(Machine.captured(tmp_path, real_data / "gpu" / capture))
    assert taken(report) == [f"renderD{minor}" for minor in minors]


def test_a_captured_card_with_no_compute_driver(real_data):
    result = run_doctor("--json", "--sysfs", real_data / "gpu/drm-vega10/sys")
    report = json.loads(result.stdout)
    [gpu] = report["gpus"]
    assert (gpu["name"], gpu["pci_address"]) == ("Radeon RX Vega 56/64", "0000:09:00.0")
    assert gpu["memory_bytes"] == 8573157376
    assert reasons(report) == ["DRIVER_MISSING"]


def test_eight_mi300x_give_each_service_a_real_node(tmp_path):
    report = doctor(Machine.of(tmp_path, *[MI300X] * 8))
    nodes = [f"renderD{minor}" for minor in range(128, 192, 8)]
    assert [gpu["render_node"] for gpu in report["gpus"]] == nodes
    assert {(g["partition_mode"], g["compute_unit_count"]) for g in report["gpus"]} == {
        ("SPX", 304)
    }
    assert [assignment["service"] for assignment in report["assignments"]] == SLOTS
    assert taken(report) == nodes[:5]
    [problem] = report["problems"]
    assert problem["reason"] == "CPU_BUILD"
    assert "docker compose up" in problem["fix"]


def test_one_mi300x_is_shared(tmp_path):
    assert set(taken(doctor(Machine.of(tmp_path, MI300X)))) == {"renderD128"}


def test_a_processors_own_small_gpu_is_passed_over(tmp_path):
    assert set(taken(doctor(Machine.of(tmp_path, DESKTOP_IGPU, RX_7900)))) == {"renderD136"}


def test_a_pinned_container_finds_its_one_gpu_and_no_problem(tmp_path):
    machine = Machine.of(tmp_path, *[MI300X] * 8)
    machine.pass_only(152)
    report = doctor(machine)
    assert set(taken(report)) == {"renderD152"}
    assert [gpu["access"] for gpu in report["gpus"]].count("not_passed") == 7
    assert reasons(report) == []


@pytest.mark.parametrize("name", ["gpu:3", "65:00.0", "0000:65:00.0", "/dev/dri/renderD152"])
def test_the_operator_can_name_a_device(tmp_path, name):
    machine = Machine.of(tmp_path, *[MI300X] * 8)
    assert taken(doctor(machine, MISA_DEVICE="gpu:7", MISA_ROUTE_DEVICE=name))[0] == "renderD152"


@pytest.mark.parametrize("service", SLOTS)
def test_one_service_can_be_kept_off_the_gpus_and_out_of_the_override(tmp_path, service):
    machine = Machine.of(tmp_path, *[MI300X] * 4)
    setting = {f"MISA_{service.upper()}_DEVICE": "cpu"}
    override = run_doctor("--compose", *machine.flags, **setting).stdout
    pinned = dict(re.findall(r"^  (\w+):.*?renderD(\d+)", override, re.M | re.S))
    expected = dict(zip(SLOTS, ["128", "136", "144", "152", "128"], strict=True))
    del expected[service]
    assert pinned == expected


@pytest.mark.parametrize(("board_count", "percent"), [(4, 50), (5, 85)])
def test_the_override_caps_the_llm_where_it_shares_a_board(tmp_path, board_count, percent):
    override = run_doctor("--compose", *Machine.of(tmp_path, *[MI300X] * board_count).flags).stdout
    assert f"MISA_LLM_MEMORY_PERCENT: ${{MISA_LLM_MEMORY_PERCENT:-{percent}}}" in override


def test_a_render_node_that_is_no_gpu_is_refused(tmp_path):
    report = doctor(Machine.of(tmp_path, MI300X), MISA_ROUTE_DEVICE="renderD129")
    assert reasons(report) == ["DEVICE_MISSING"]


@pytest.mark.parametrize(("bound", "state"), [(True, "bound"), (False, "no_driver")])
def test_ryzen_ai_max_with_its_npu(tmp_path, bound, state):
    machine = Machine.of(tmp_path, RYZEN_AI_MAX)
    machine.add_npu(bound)
    report = doctor(machine)
    [gpu] = report["gpus"]
    assert (gpu["target"], gpu["profile"], gpu["memory_bytes"]) == ("gfx1151", "gfx1151", 96 * GIB)
    assert (report["npu"]["state"], report["npu"]["pci_address"]) == (state, "0000:c6:00.1")
    assert report["npu"]["name"] == ("RyzenAI-npu5" if bound else "")


def test_gfx1010_is_used_only_if_the_operator_says_so(tmp_path):
    machine = Machine.of(tmp_path, RX_5700, DESKTOP_IGPU)
    report = doctor(machine)
    assert set(taken(report)) == {None}
    assert reasons(report) == ["GPU_UNSUPPORTED"]
    assert "MISA_DEVICE=gpu" in report["problems"][0]["fix"]
    opted_in = doctor(machine, MISA_DEVICE="gpu")
    assert set(taken(opted_in)) == {"renderD128"}
    assert reasons(opted_in) == []


@pytest.mark.parametrize(("value", "harmful"), [("10.3.0", True), ("", True), ("11.0.0", False)])
def test_a_harmful_override_is_named(tmp_path, value, harmful):
    report = doctor(Machine.of(tmp_path, RX_7900), HSA_OVERRIDE_GFX_VERSION=value)
    assert reasons(report) == ["HARMFUL_OVERRIDE"] * harmful


def test_missing_nodes_and_an_empty_mask_are_named(tmp_path):
    machine = Machine.of(tmp_path, MI300X)
    assert reasons(doctor(machine, ROCR_VISIBLE_DEVICES="")) == ["GPUS_MASKED"]
    (machine.dev / "dri/renderD128").unlink()
    assert reasons(doctor(machine)) == ["RENDER_NODE_MISSING"]
    (machine.dev / "kfd").unlink()
    assert reasons(doctor(machine)) == ["KFD_MISSING"]
    strict = run_doctor("--strict", *machine.flags)
    assert strict.returncode == 1
    assert "Fix: On the host, run `sudo modprobe amdgpu`" in strict.stdout


def test_one_board_with_no_driver_among_working_ones_is_named(tmp_path):
    machine = Machine.of(tmp_path, MI300X)
    machine.add_pci_device("0000:e5:00.0", 0x1002, 0x74A1, 0x120000, driver=None)
    assert reasons(doctor(machine)) == ["DRIVER_MISSING"]


def test_a_wrong_directory_does_not_pass_for_a_machine_with_no_gpu(tmp_path):
    machine = Machine.of(tmp_path, MI300X)
    assert "no copy of /sys" in run_doctor("--sysfs", tmp_path).stderr
    assert "Instinct MI300X" in run_doctor("--sysfs", machine.kfd).stdout


def test_nodes_that_are_open_to_all_add_no_group(tmp_path):
    assert "group_add: []" in run_doctor("--compose", *Machine.of(tmp_path, MI300X).flags).stdout


def test_there_is_no_override_to_write_without_a_gpu(tmp_path):
    result = run_doctor("--compose", *Machine(tmp_path).flags)
    assert (result.returncode, result.stdout) == (1, "")


def test_a_running_service_tells_its_device_and_its_own_sensors(start_mesh, tmp_path):
    machine = Machine.of(tmp_path, RX_7900, MI300X)
    machine.pass_only(136)
    mesh = start_mesh("--no-demo", "--services", "gateway,ingestion,route", **machine.environment)
    services = {service["name"]: service for service in mesh.json("doctor")["services"]}
    assert list(services) == ["gateway", "ingestion", "route"]
    assert services["route"]["device"] == "cpu"
    assert services["route"]["device_reason"] == "this build is for the CPU only"
    # It has no edge sensor and no fan, so those series are absent.
    assert gpu_metrics(mesh) == {
        "where": ("0000:27:00.0", "0"),
        "utilization_ratio": 0.37,
        "memory_utilization_ratio": 0.12,
        "memory_size_bytes vram": 206141652992,
        "memory_used_bytes vram": 3 * GIB,
        "memory_size_bytes gtt": 900 * GIB,
        "memory_used_bytes gtt": GIB / 4,
        "temperature_celsius junction": 61,
        "temperature_celsius mem": 48,
        "temperature_limit_celsius junction": 100,
        "temperature_limit_celsius mem": 94,
        "power_watts": 412.5,
        "power_limit_watts": 750,
        "clock_hertz core": 2.1e9,
        "clock_hertz memory": 1.3e9,
    }
    board = machine.sysfs / "bus/pci/devices/0000:27:00.0"
    write(board, {"gpu_busy_percent": 99, "hwmon/hwmon4/power1_input": ""})
    assert gpu_metrics(mesh)["utilization_ratio"] == 0.99
    assert "power_watts" not in gpu_metrics(mesh)


def test_each_running_service_reports_the_board_of_its_slot(start_mesh, tmp_path):
    mesh = start_mesh("--no-demo", **Machine.of(tmp_path, *[MI300X] * 4).environment)
    services = {service["name"]: service for service in mesh.json("doctor")["services"]}
    boards = [services[name]["gpu"] for name in GPU_SERVICES]
    assert [gpu["render_node"] for gpu in boards] == [f"renderD{n}" for n in (128, 136, 144, 152)]
    exported = [gpu_metrics(mesh, name)["where"][0] for name in GPU_SERVICES]
    assert exported == [gpu["pci_address"] for gpu in boards]


def test_a_second_replica_takes_the_slots_after_the_llms(start_replicas, tmp_path):
    first, second = start_replicas(**Machine.of(tmp_path, *[MI300X] * 8).environment)
    for mesh, boards in ((first, [0, 1, 2, 3]), (second, [5, 6, 7, 0])):
        services = {service["name"]: service for service in mesh.json("doctor")["services"]}
        nodes = [services[name]["gpu"]["render_node"] for name in GPU_SERVICES]
        assert nodes == [f"renderD{128 + 8 * board}" for board in boards]


def test_a_partition_has_its_own_memory_and_its_boards_sensors(start_mesh, real_data, tmp_path):
    machine = Machine.captured(tmp_path, real_data / "gpu/kfd-mi308x-cpx")
    files = MI300X.files | {"current_compute_partition": "CPX"}
    machine.add_pci_device("0000:0a:00.0", 0x1002, 0x74A2, 0x120000, "amdgpu", files)
    machine.pass_only(129)
    metrics = gpu_metrics(start_mesh("--no-demo", **machine.environment))
    assert metrics["where"] == ("0000:0a:00.0", "1")
    assert metrics["memory_size_bytes vram"] == 48 * GIB
    assert "memory_used_bytes vram" not in metrics  # The capture gives the whole board's.
    assert metrics["memory_used_bytes board_vram"] == 3 * GIB
    assert metrics["memory_size_bytes board_vram"] == MI300X.memory
    assert metrics["power_watts"] == 412.5


def test_a_captured_card_with_no_hwmon_gives_what_it_has(start_mesh, real_data, tmp_path):
    machine = Machine(tmp_path)
    machine.add_board(RX_5700, bus=0x09, node=1, minor=128)
    machine.add_device_nodes(1)
    board = machine.sysfs / "bus/pci/devices/0000:09:00.0"
    board.rename(board.with_name("unused"))
    board.symlink_to(real_data / "gpu/drm-vega10/sys/class/drm/card0/device")
    metrics = gpu_metrics(start_mesh("--no-demo", **machine.environment))
    assert (metrics["utilization_ratio"], metrics["clock_hertz core"]) == (0.04, 852e6)
    assert metrics["memory_size_bytes vram"] == 8573157376
    assert not [name for name in metrics if re.match("temperature|power|fan", name)]
