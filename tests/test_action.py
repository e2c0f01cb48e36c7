"""The last step of action.yml, run by bash as GitHub runs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from likelier import LikelierError
from likelier.runtime.extras import needing

ACTION = yaml.safe_load((Path(__file__).parent.parent / "action.yml").read_text("utf-8"))
WRONG = "We left becuase it rained.\n"


@pytest.fixture
def action(scratch_folder):
    def run(**given):
        step, env = ACTION["runs"]["steps"][-1], dict(os.environ)
        values = {"${{ steps.install.outputs.python }}": sys.executable} | {
            f"${{{{ inputs.{name} }}}}": given.get(name, about["default"])
            for name, about in ACTION["inputs"].items()
        }
        env |= {name: values.get(value, value) for name, value in step["env"].items()}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(command, env=env, capture_output=True, text=True)

    return run


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_a_clean_project_passes_whatever_modules_it_has(action, write):
    write("likelier.py", "raise SystemExit(3)\n"), write("a.md", "All is well.\n")
    done = action()
    assert (done.returncode, done.stdout) == (0, "")


def test_inputs_stay_text(action, write):
    names = ["--strict.md", "a $(touch b) 'c'.md"]
    for name in (*names, "old/d.md", "e.md"):
        write(name, WRONG)
    done = action(paths="\n".join([*names, "", "old"]), exclude="/old\n`touch b`\n")
    files = [line.split(",")[0] for line in done.stdout.splitlines()]
    assert (done.returncode, files) == (1, [f"::error file={name}" for name in names])
    assert not Path("b").exists()


@pytest.mark.parametrize(
    ("variable", "remedy"), [("LIKELIER_ACTION", "extras: pdf"), ("PRE_COMMIT", '[".[pdf]"]')]
)
def test_a_missing_extra_names_what_installs_it_there(monkeypatch, variable, remedy):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(LikelierError) as refusal, needing("pdf", "A PDF"):
        raise ModuleNotFoundError
    assert str(refusal.value).endswith(remedy)


def test_the_model_is_an_input(action, write):
    write("a.md", "The color of the sky.\n")
    assert "colour" in action(model="en-GB,zh").stdout


def test_switches(action, write):
    write("a.md", "It was the the end.\n")
    assert "doubled word" in action(strict="true").stdout
    done = action(identifiers="yes")
    assert (done.returncode, "identifiers must be true or false" in done.stdout) == (2, True)
