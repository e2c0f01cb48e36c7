"""From the bytes of a file of settings to its tables. The file may be a stranger's."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from likelier.errors import LikelierError
from likelier.io.decoding import read_text
from likelier.io.projects import confined

if TYPE_CHECKING:
    from tree_sitter import Node

COMPUTED = object()  # a value that only running a program would give
DEEPEST_KEY = 100  # tomllib takes time and memory quadratic in the parts of a dotted key
_DEEP_KEY = (
    rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){%d}""" % DEEPEST_KEY
)


def read_settings(path: Path) -> bytes:
    """A regular file, or a link that stays in its project."""
    return (confined(path, path.parent) if path.is_symlink() else path).read_bytes()


def parse_toml(path: Path, data: bytes) -> dict[str, Any]:
    import tomllib

    too_deep = LikelierError(f"{path} is nested too deeply.")
    if data.count(b".") >= DEEPEST_KEY and re.search(_DEEP_KEY, data):
        raise too_deep
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise LikelierError(f"{path} is not valid TOML: {error}") from error


def parse_ini(path: Path, data: bytes) -> dict[str, Any]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_file(_text(path, data).splitlines(), path.name)
    except configparser.Error as error:
        raise LikelierError(" ".join(error.message.split())) from error
    return {name: dict(parser[name]) for name in parser.sections()}


def parse_yaml(path: Path, data: bytes) -> Any:
    """Every scalar is a string, as a word such as "no" must be."""
    import yaml

    try:
        return yaml.load(_text(path, data), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise LikelierError(" ".join(str(error).split())) from error


def parse_json(path: Path, data: bytes) -> Any:
    """It may have comments and trailing commas."""
    import json

    try:
        return json.loads(text := _text(path, data))
    except json.JSONDecodeError as error:
        try:
            return next(iter(parse_javascript(path, f"({text}\n)".encode())), None)
        except LikelierError:
            raise error from None


def parse_javascript(path: Path, data: bytes) -> list[dict[str, Any]]:
    """The outermost objects that a program spells out. Whatever it works out is COMPUTED."""
    from tree_sitter import Language, Parser
    from tree_sitter_typescript import language_typescript

    root = Parser(Language(language_typescript())).parse(_text(path, data).encode()).root_node
    if root.has_error:
        raise LikelierError(f"{path.name} is not valid JavaScript.")
    objects, pending = [], [root]
    while pending:
        if (node := pending.pop()).type == "object":
            objects.append(_literal(node))
        else:
            pending += reversed(node.named_children)
    return objects


def _literal(node: "Node") -> Any:
    children = [child for child in node.named_children if child.type != "comment"]
    text = "" if node.type in ("object", "array") else (node.text or b"").decode()
    match node.type:
        case "object":
            members = (map(child.child_by_field_name, ("key", "value")) for child in children)
            return dict(
                (str(_literal(key)), _literal(value)) if key and value else ("...", COMPUTED)
                for key, value in members
            )
        case "array":
            return [_literal(child) for child in children]
        case "string" | "template_string":
            parts = [_literal(child) for child in children]
            return COMPUTED if COMPUTED in parts else "".join(parts)
        case "escape_sequence" if text[1] in "bfnrtvxu":
            return text.encode().decode("unicode_escape")
        case "escape_sequence":
            return text[1:]
        case "string_fragment" | "property_identifier" | "regex" | "number" | "true" | "false":
            return text
        case "null":
            return None
    return COMPUTED


def _text(path: Path, data: bytes) -> str:
    return "".join(read_text([data], path))
