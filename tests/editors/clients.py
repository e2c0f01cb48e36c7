"""Real editors, set up by the lines of docs/editors.md. `make editors` runs these."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PAGE = (HERE.parent.parent / "docs" / "editors.md").read_text("utf-8")
NEW_NEOVIM, OLD_NEOVIM = re.findall(r"```lua\n(.*?)```", PAGE, re.S)
EGLOT, FLYSPELL = re.findall(r"```elisp\n(.*?)```", PAGE, re.S)

TEXT = "🚀 A cafe\u0301 has a glass of watre.\r\n\r\nTeh resturant is by the café.\r\n"
TYPOS = ["watre", "Teh", "resturant"]
PRELUDE = """;; -*- lexical-binding: t -*-
(require 'cl-lib)
(require 'json)
(defun show (value) (princ (json-encode (vconcat value))) (terpri))
(defun flyspell-marked ()
  (cl-loop for o in (cl-sort (overlays-in (point-min) (point-max)) #'< :key #'overlay-start)
           if (flyspell-overlay-p o) collect (buffer-substring (overlay-start o) (overlay-end o))))
(defun go-to (word) (goto-char (point-min)) (search-forward word) (backward-char 2))
"""


@pytest.fixture(autouse=True)
def home(scratch_folder, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("XDG_", "WORDLIST"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def output_of(*command):
    done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def emacs(write):
    """Runs Lisp on a file, and gives the lists that it shows."""

    def run(setup, name, text, lisp):
        write(name, text)
        write("script.el", f'{PRELUDE}{setup}(find-file "{name}")\n{lisp}')
        printed = output_of("emacs", "--batch", "-f", "package-initialize", "-l", "script.el")
        return list(map(json.loads, printed.splitlines()))

    return run


def test_neovim_marks_fixes_and_adds(write):
    version = re.search(r"v(\d+)\.(\d+)", output_of("nvim", "--version")).groups()
    write("init.lua", NEW_NEOVIM if tuple(map(int, version)) >= (0, 11) else OLD_NEOVIM)
    file = write("a b.md", TEXT)
    script = f"autocmd VimEnter * ++nested luafile {HERE / 'neovim.lua'}"
    assert output_of("nvim", "--headless", "-u", "init.lua", "-c", script, file).splitlines() == [
        "watre Teh resturant",
        "watre Teh resturant definately",
        "Teh resturant definately",
        "Teh definately",
        "",
    ]
    fixed = TEXT.replace("watre", "water").replace("Teh", "The") + "🚀 It is definitely open.\r\n"
    assert file.read_bytes().decode() == fixed
    assert Path(".likelier-words.txt").read_text() == "resturant\n"


def test_eglot_marks_fixes_and_adds(emacs):
    lisp = """
    (defun marked ()
      (flymake-start)
      (cl-loop for it in (cl-sort (flymake-diagnostics) #'< :key #'flymake-diagnostic-beg)
               collect (buffer-substring (flymake-diagnostic-beg it) (flymake-diagnostic-end it))))
    (defun await (count)
      (eglot--signal-textDocument/didChange)
      (while (/= count (length (marked))) (accept-process-output nil 0.05))
      (show (marked)))
    (defun choose (word title)
      (go-to word)
      (cl-letf ((last-nonmenu-event ?a) ; so that there is no pop-up menu
                ((symbol-function 'completing-read)
                 (lambda (_ items &rest _) (car (all-completions title items)))))
        (call-interactively #'eglot-code-actions)))
    (run-hooks 'post-command-hook)
    (while (not (eglot-current-server)) (accept-process-output nil 0.05))
    (await 3)
    (choose "watre" "Change \\"watre\\" to \\"water\\"")
    (await 2)
    (choose "resturant" "Add to")
    (await 1)
    (save-buffer)"""
    assert emacs(EGLOT, "a.txt", TEXT, lisp) == [TYPOS, ["Teh", "resturant"], ["Teh"]]
    assert Path("a.txt").read_bytes().decode() == TEXT.replace("watre", "water")


@pytest.mark.parametrize("times", [1, 30], ids=["word by word", "as a list"])
@pytest.mark.parametrize("setup", [FLYSPELL, '(setq ispell-program-name "likelier-ispell")'])
def test_flyspell_marks_typos(emacs, setup, times):
    lisp = "(flyspell-mode 1) (flyspell-buffer) (show (flyspell-marked))"
    padding = "We all left the garden early, as it rained.\r\n" * times
    assert emacs(setup, "a.txt", TEXT + padding, lisp) == [TYPOS]


def test_flyspell_corrects_and_saves_a_word(emacs):
    lisp = """
    (go-to "watre") (flyspell-auto-correct-word)
    (go-to "resturant") (flyspell-do-correct 'save nil "resturant" (point) (point) (point) (point))
    (go-to "Teh") (flyspell-word) ; its reply shows that the word has been saved
    (ispell-kill-ispell)
    (flyspell-buffer) (show (flyspell-marked)) (save-buffer)"""
    setup = f'{FLYSPELL}(setq ispell-personal-dictionary "~/mine")'
    assert emacs(setup, "a.txt", TEXT, lisp) == [["Teh"]]
    assert Path("mine").read_text() == "resturant\n"
    assert Path("a.txt").read_bytes().decode() == TEXT.replace("watre", "water")


@pytest.mark.parametrize(
    ("name", "dictionary", "text", "fixed"),
    [
        ("a.txt", "en", "Teh door of the café’s 🚀 open, and their was a noise.", "The there"),
        ("a.txt", "british", "Teh color of it.", "The colour"),
        ("a.tex", "en", "Teh \\emph{glass of watre} is $teh$ \\cite{teh}.", "The water"),
    ],
)
def test_ispell_buffer_replaces_in_context(emacs, name, dictionary, text, fixed):
    lisp = """
    (cl-letf (((symbol-function 'ispell-command-loop) (lambda (misses &rest _) (car misses))))
      (ispell-buffer))
    (show (split-string (buffer-string)))"""
    (words,) = emacs(f'{FLYSPELL}(setq ispell-dictionary "{dictionary}")', name, text, lisp)
    changed = [new for old, new in zip(text.split(), words, strict=True) if new != old]
    assert [word.rstrip("}") for word in changed] == fixed.split()


def test_emacs_reports_a_failed_start(emacs):
    setup = (
        '(setq ispell-program-name "likelier-ispell" ispell-extra-args \'("-d" "lost.likelier"))'
    )
    lisp = "(condition-case fault (ispell-buffer) (error (show (cdr fault))))"
    ((message,),) = emacs(setup, "a.txt", TEXT, lisp)
    assert "lost.likelier" in message
