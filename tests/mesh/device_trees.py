"""Synthetic /sys and /dev trees, written from the drivers' documented layouts."""

import shutil
from dataclasses import dataclass, field

GIB = 2**30


@dataclass
class Board:
    device_id: int
    version: int
    units: int
    memory: int
    dies: int = 1
    files: dict = field(default_factory=dict)


def hwmon(**files):
    return {f"hwmon/hwmon4/{name}": value for name, value in files.items()}


def memory_files(vram, vram_used, gtt, gtt_used):
    sizes = {"vram_total": vram, "vram_used": vram_used, "gtt_total": gtt, "gtt_used": gtt_used}
    return {f"mem_info_{name}": size for name, size in sizes.items()}


MI300X = Board(0x74A1, 90402, 304, 206141652992, dies=8)
MI300X.files = {
    "current_compute_partition": "SPX",
    "gpu_busy_percent": 37,
    "mem_busy_percent": 12,
    **memory_files(MI300X.memory, 3 * GIB, 900 * GIB, GIB // 4),
    **hwmon(temp2_input=61000, temp2_label="junction", temp2_crit=100000),
    **hwmon(temp3_input=48000, temp3_label="mem", temp3_crit=94000),
    **hwmon(power1_input=412500000, power1_cap=750000000),
    **hwmon(freq1_input=2100000000, freq2_input=1300000000),
}
RYZEN_AI_MAX = Board(0x1586, 110501, 40, 96 * GIB)
RYZEN_AI_MAX.files = {
    "gpu_busy_percent": 5,
    **memory_files(GIB // 2, GIB // 4, 96 * GIB, 2 * GIB),
    **hwmon(temp1_input=44000, temp1_label="edge", power1_average=18000000, freq1_input=600000000),
}
RX_7900 = Board(0x744C, 110000, 96, 24 * GIB)
RX_7900.files = {
    "gpu_busy_percent": 80,
    "mem_busy_percent": 30,
    **memory_files(24 * GIB, 6 * GIB, 32 * GIB, GIB),
    **hwmon(temp1_input=55000, temp1_label="edge", temp1_crit=100000),
    **hwmon(power1_average=210000000, power1_cap=327000000, fan1_input=1400, pwm1=102),
    **hwmon(freq1_input=2300000000, freq2_input=1249000000),
}
RX_5700 = Board(0x731F, 100100, 40, 8 * GIB)
DESKTOP_IGPU = Board(0x164E, 100306, 2, 16 * GIB)

EIGHT_BUSES = [0x05, 0x27, 0x47, 0x65, 0x85, 0xA7, 0xC7, 0xE5]


def write(directory, files):
    for name, value in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(f"{value}\n")


def pairs(**values):
    return "\n".join(f"{name} {value}" for name, value in values.items())


class Machine:
    def __init__(self, root):
        self.sysfs, self.dev = root / "sys", root / "dev"
        self.kfd = self.sysfs / "class/kfd/kfd"
        self.nodes = self.kfd / "topology/nodes"
        self.sysfs.mkdir(parents=True)
        (self.dev / "dri").mkdir(parents=True)
        self.flags = ["--sysfs", self.sysfs, "--dev", self.dev]
        self.environment = {"MISA_SYSFS": str(self.sysfs), "MISA_DEV": str(self.dev)}

    @classmethod
    def of(cls, root, *boards):
        """As on an MI300X, each board has eight render nodes, of which the first is a GPU."""
        machine = cls(root)
        write(machine.nodes / "0", {"properties": pairs(cpu_cores_count=96, simd_count=0)})
        for index, board in enumerate(boards):
            machine.add_board(board, EIGHT_BUSES[index], node=index + 1, minor=128 + 8 * index)
        machine.add_device_nodes(8 * len(boards))
        return machine

    @classmethod
    def captured(cls, root, capture):
        machine = cls(root)
        shutil.copytree(capture, machine.kfd, copy_function=shutil.copyfile)
        for directory in (machine.kfd, *machine.kfd.rglob("*/")):
            directory.chmod(0o755)
        machine.add_device_nodes(64)
        return machine

    def add_device_nodes(self, count):
        for name in ("kfd", *(f"dri/renderD{128 + i}" for i in range(count))):
            (self.dev / name).touch()
            (self.dev / name).chmod(0o666)

    def add_pci_device(self, address, vendor, device, kind, driver, files=()):
        ids = {"vendor": f"0x{vendor:04x}", "device": f"0x{device:04x}", "class": f"0x{kind:06x}"}
        directory = self.sysfs / "bus/pci/devices" / address
        write(directory, ids | dict(files))
        if driver:
            (directory / "driver").symlink_to(f"../../drivers/{driver}")
        return directory

    def add_board(self, board, bus, node, minor):
        address = f"0000:{bus:02x}:00.0"
        self.add_pci_device(address, 0x1002, board.device_id, 0x030000, "amdgpu", board.files)
        properties = pairs(
            simd_count=4 * board.units,
            simd_per_cu=4,
            gfx_target_version=board.version,
            device_id=board.device_id,
            location_id=bus << 8,
            domain=0,
            drm_render_minor=minor,
            unique_id=2**63 + bus,
            num_xcc=board.dies,
        )
        bank = pairs(heap_type=1, size_in_bytes=board.memory)
        write(self.nodes / str(node), {"properties": properties, "mem_banks/0/properties": bank})

    def add_npu(self, bound):
        files = {"vbnv": "RyzenAI-npu5", "fw_version": "1.0.0.166"} if bound else {}
        driver = "amdxdna" if bound else None
        device = self.add_pci_device("0000:c6:00.1", 0x1022, 0x17F0, 0x118000, driver, files)
        if bound:
            (self.sysfs / "class/accel/accel0").mkdir(parents=True)
            (self.sysfs / "class/accel/accel0/device").symlink_to(device)

    def pass_only(self, minor):
        """As in a container that was given one render node: reading the others' topology fails."""
        for properties in self.nodes.glob("*/properties"):
            text = properties.read_text()
            if "simd_count 0" not in text and f"drm_render_minor {minor}\n" not in text:
                properties.unlink()
                properties.symlink_to("barred")
        for node in (self.dev / "dri").iterdir():
            if node.name != f"renderD{minor}":
                node.unlink()
