"""A plain install names the extra that a command needs."""

import sys

import pytest


@pytest.mark.parametrize("command", ["explain m", "evaluate m a.csv"])
def test_a_plot_of_a_classifier(command, likelier, write, monkeypatch):
    write("a.csv", "sky,go\nsun,yes\nrain,no\n")
    likelier("classify", "train", "a.csv", "--label", "go", "--plain", "-o", "m")
    for name in {"matplotlib", *(name for name in sys.modules if name.startswith("matplotlib."))}:
        monkeypatch.setitem(sys.modules, name, None)
    result = likelier("classify", *command.split(), "--plot", "a.png")
    assert result.exit_code == 2 and "needs the plot extra" in result.stderr
