"""The manifests, as kubectl renders them and as a real API server judges them."""

import copy
import functools
import ipaddress
import json
import re
import subprocess

import control_plane
import pytest
import yaml
from containers import GPU_SERVICES, SERVICES, TRAINERS
from harness import ROOT

OVERLAYS = ROOT / "deploy/kubernetes/overlays"
STRICTLY = ["--validate=strict", "--warnings-as-errors"]
PROCESSES = [*SERVICES, *TRAINERS]


@pytest.fixture(scope="module")
def programs():
    return control_plane.install() or pytest.skip("kube-apiserver cannot be installed")


@pytest.fixture(scope="module")
def render(programs):
    @functools.cache
    def text(overlay):
        return subprocess.check_output([f"{programs}/kubectl", "kustomize", OVERLAYS / overlay])

    def objects(kind, overlay="amd"):
        everything = yaml.safe_load_all(text(overlay))
        return {one["metadata"]["name"]: one for one in everything if one["kind"] == kind}

    return objects


@pytest.fixture(scope="module")
def cluster(programs, tmp_path_factory):
    """It holds the CPU overlay, and the account that a controller would have made."""
    with control_plane.ControlPlane(programs, tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        for command in (
            ["apply", *STRICTLY, "--kustomize", OVERLAYS / "cpu"],
            ["create", "serviceaccount", "default", "--namespace=misa"],
        ):
            result = cluster.kubectl(*command)
            assert result.returncode == 0, result.stderr
        yield cluster


def pod_of(deployment):
    """What its controller would ask for. Pod Security is enforced only on pods."""
    template = copy.deepcopy(deployment["spec"]["template"])
    template["metadata"] |= {"name": deployment["metadata"]["name"], "namespace": "misa"}
    return {"apiVersion": "v1", "kind": "Pod", **template}


def container_of(pod):
    [container] = pod["spec"]["containers"]
    return container


def settings_of(pod):
    return {entry["name"]: entry.get("value") for entry in container_of(pod).get("env", [])}


def submit(cluster, *objects):
    text = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    return cluster.kubectl("create", *STRICTLY, "--dry-run=server", "--filename=-", stdin=text)


@pytest.fixture(scope="module")
def pods(render):
    return {name: pod_of(deployment) for name, deployment in render("Deployment").items()}


@pytest.mark.parametrize("overlay", sorted(path.name for path in OVERLAYS.iterdir()))
def test_the_api_server_accepts_an_overlay_and_its_pods(cluster, render, overlay):
    applied = cluster.kubectl("apply", *STRICTLY, "--kustomize", OVERLAYS / overlay)
    assert applied.returncode == 0, applied.stderr
    created = submit(cluster, *map(pod_of, render("Deployment", overlay).values()))
    assert created.returncode == 0, created.stderr
    assert set(re.findall(r"pod/(\S+) created", created.stdout)) == {*PROCESSES, "prometheus"}


def test_it_accepts_the_manuals_example(cluster, tmp_path):
    manual = (ROOT / "docs/reference/deployment.md").read_text()
    [example] = re.findall(r"```yaml\n(.*?)```", manual.split("\n## Kubernetes")[1], re.S)
    (tmp_path / "deploy").symlink_to(ROOT / "deploy")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/kustomization.yaml").write_text(example)
    rendered = cluster.kubectl("kustomize", tmp_path / "site")
    assert rendered.returncode == 0, rendered.stderr
    objects = list(yaml.safe_load_all(rendered.stdout))
    for one in objects:
        one["metadata"]["name"] += "-new"  # A claim that exists cannot change its class.
    result = submit(cluster, *objects)
    assert result.returncode == 0, result.stderr
    for text in ("registry.example.org/misa-gateway:1", "cephfs", "supplementalGroups", "PROXIES"):
        assert text in rendered.stdout


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"readynessProbe": {}}, "unknown field"),
        ({"securityContext": {"runAsUser": 0}}, 'forbidden: violates PodSecurity "restricted'),
        ({"resources": {"limits": {"amd.com/gpu": "0.5"}}}, "must be an integer"),
    ],
    ids=["misspelt", "root", "half a GPU"],
)
def test_it_refuses_a_planted_fault(cluster, pods, fault, complaint):
    pod = copy.deepcopy(pods["route"])
    container_of(pod).update(fault)
    result = submit(cluster, pod)
    assert result.returncode != 0
    assert complaint in result.stderr


def selects(selector, pod):
    labels = pod["metadata"]["labels"]
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        (labels.get(term["key"]) in term["values"])
        == {"In": True, "NotIn": False}[term["operator"]]
        for term in selector.get("matchExpressions", [])
    )


def names(peer, other):
    """Whether a rule's peer covers a pod of this namespace, or an IP address outside."""
    if not isinstance(other, str):
        return "podSelector" in peer and selects(peer["podSelector"], other)
    if "ipBlock" not in peer:
        return False
    blocks = [peer["ipBlock"]["cidr"], *peer["ipBlock"].get("except", [])]
    inside = [ipaddress.ip_address(other) in ipaddress.ip_network(block) for block in blocks]
    return inside[0] and not any(inside[1:])


@pytest.fixture(scope="module")
def allows(render):
    """NetworkPolicy's rules, for a connection between two pods, or a pod and an address."""
    policies = [policy["spec"] for policy in render("NetworkPolicy").values()]

    def passes(pod, direction, side, other, port):
        if isinstance(pod, str):
            return True
        applying = [
            policy
            for policy in policies
            if selects(policy["podSelector"], pod)
            and direction.title() in policy.get("policyTypes", ["Ingress"])
        ]
        return not applying or any(
            ("ports" not in rule or port in [entry["port"] for entry in rule["ports"]])
            and (side not in rule or any(names(peer, other) for peer in rule[side]))
            for policy in applying
            for rule in policy.get(direction, [])
        )

    return lambda source, target, port: (
        passes(source, "egress", "to", target, port)
        and passes(target, "ingress", "from", source, port)
    )


def peers_of(pod):
    settings = settings_of(pod).items()
    return {value.removesuffix(":50051") for key, value in settings if key.endswith("_ADDRESS")}


def test_policies_allow_a_call_exactly_where_an_address_is_given(pods, allows):
    for name, pod in pods.items():
        reached = {other for other in pods if allows(pod, pods[other], 50051)}
        assert reached == peers_of(pod), name


def test_each_service_is_given_the_peers_that_its_code_calls(pods):
    assert peers_of(pods["gateway"]) == set(SERVICES) - {"gateway"}
    for name in set(SERVICES) - {"gateway"}:
        code = "".join(path.read_text() for path in (ROOT / "services" / name).rglob("*.cc"))
        called = re.findall(r'(?:ConnectToPeer\(config, |if_present\()"(\w+)"', code)
        assert peers_of(pods[name]) == set(called), name


def test_only_those_that_need_to_can_reach_the_outside_or_be_reached(pods, allows):
    def reaching(address, port):
        return {name for name, pod in pods.items() if allows(pod, address, port)}

    assert reaching("10.0.0.5", 5432) == set(PROCESSES)
    assert reaching("203.0.113.1", 443) == {"ingestion", "anomaly", "story"}
    assert reaching("203.0.113.1", 587) == {"anomaly", "story"}
    assert reaching("10.0.0.5", 443) == reaching("203.0.113.1", 22) == set()
    for port, expected in {8080: {"gateway"}, 50051: {"gateway"}, 9100: set(), 9090: set()}.items():
        assert {name for name, pod in pods.items() if allows("10.0.0.5", pod, port)} == expected


def test_dns_and_prometheus_find_each_process_under_its_own_name_alone(render, pods, allows):
    config = yaml.safe_load((ROOT / "deploy/prometheus/prometheus.yml").read_text())
    lookups = [one for job in config["scrape_configs"] for one in job.get("dns_sd_configs", [])]
    assert sorted(name for one in lookups for name in one["names"]) == sorted(PROCESSES)
    for name in PROCESSES:
        service = render("Service")[name]["spec"]
        selector = {"matchLabels": service["selector"]}
        assert service["clusterIP"] == "None"
        assert [other for other in pods if selects(selector, pods[other])] == [name]
        assert allows(pods["prometheus"], pods[name], 9100)
    budgets = render("PodDisruptionBudget")
    assert sorted(budgets) == sorted(SERVICES)
    for name, budget in budgets.items():
        [spread] = pods[name]["spec"]["topologySpreadConstraints"]
        for selector in (budget["spec"]["selector"], spread["labelSelector"]):
            assert [other for other in pods if selects(selector, pods[other])] == [name]


def test_each_process_has_its_services_image_and_directory_and_no_secret_is_committed(render, pods):
    for name in PROCESSES:
        service, container = name.removesuffix("-trainer"), container_of(pods[name])
        mounts = {mount["name"]: mount for mount in container["volumeMounts"]}
        assert container["image"].partition(":")[0] == f"misa-{service}"
        assert mounts["data"]["subPath"] == service
        assert ("owner" in mounts) == (name == "gateway")
        assert container["envFrom"][0]["configMapRef"]["name"] in render("ConfigMap")
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert (settings_of(pods[name]).get("MISA_ROLE") == "trainer") == (name in TRAINERS)
    assert render("Secret") == {}


def test_only_the_amd_overlay_asks_for_gpus(render):
    def gpus(overlay):
        limits = {
            name: container_of(pod_of(deployment))["resources"]["limits"]
            for name, deployment in render("Deployment", overlay).items()
        }
        return {name: one["amd.com/gpu"] for name, one in limits.items() if "amd.com/gpu" in one}

    assert gpus("amd") == dict.fromkeys(GPU_SERVICES, 1) | dict.fromkeys(TRAINERS, 2)
    assert gpus("cpu") == {}
