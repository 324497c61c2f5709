"""The wheel, unpacked far from the checkout, starts the app through the `ml-etudes` command."""

import configparser
import subprocess
import sys
import urllib.request
import zipfile

import psutil

from tools.live_app import ROOT, serve

# What the installed script does, given the entry point as "module:function".
LAUNCHER = "import pkgutil, sys; pkgutil.resolve_name(sys.argv.pop(1))()"


def test_the_wheel_starts_on_loopback(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "secrets" in name or name.endswith(".pyc")]
        wheel.extractall(site)
    (metadata,) = site.glob("*.dist-info")
    assert {path.name for path in site.iterdir()} == {"ml_etudes", metadata.name}
    for folder in ("engine", "quizzes", "pages"):
        for path in (ROOT / folder).rglob("*.*"):
            assert path.suffix == ".pyc" or (site / "ml_etudes/_app" / path.relative_to(ROOT)).is_file()

    entry_points = configparser.ConfigParser()
    entry_points.read(metadata / "entry_points.txt")
    command = [sys.executable, "-c", LAUNCHER, entry_points["console_scripts"]["ml-etudes"]]
    with serve(command, {"PYTHONPATH": str(site)}, cwd=tmp_path) as server:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"export function picture" in direct.open(f"{server.url}/etudes/any/chart.js").read()
        assert direct.open(f"{server.url}/favicon.png").headers["content-type"] == "image/svg+xml"
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
