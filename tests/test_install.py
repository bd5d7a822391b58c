"""The product as a user installs it, outside the checkout."""

import os
import re
import shutil
import subprocess

import pytest
from running import BIN, ROOT, table

pytestmark = pytest.mark.slow


def test_the_wheel_runs_the_demo_and_the_tutorial_in_a_folder_with_a_space(tmp_path):
    uv, environment, folder = (
        ROOT / ".tools/bin/uv",
        tmp_path / "an environment",
        tmp_path / "my work",
    )
    if not uv.exists():
        pytest.skip("needs the uv that `make setup` installs")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path], cwd=ROOT, check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", BIN / "python", environment], check=True)
    locked = subprocess.check_output(
        [uv, "export", "--locked", "--no-emit-project", "--no-hashes"], cwd=ROOT
    )
    (tmp_path / "locked.txt").write_bytes(locked)
    install = [
        uv,
        "pip",
        "install",
        "--quiet",
        "--compile-bytecode",
        "--python",
        environment,
        "-c",
        "locked.txt",
    ]
    subprocess.run([*install, *tmp_path.glob("*.whl")], cwd=tmp_path, check=True)

    commands = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    path = {"PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    folder.mkdir()
    script = "\n".join(["rheumrisk demo", *commands])
    subprocess.run(
        [shutil.which("bash"), "-ec", script], cwd=folder, env=os.environ | path, check=True
    )

    assert (folder / "results/demo/report.html").exists()
    assert (
        table(folder / "results/tumours/tables/comparison.tsv").query("recommended").auc.item()
        > 0.9
    )
    assert table(folder / "risks.tsv").risk.notna().tolist() == [True, True, False]
