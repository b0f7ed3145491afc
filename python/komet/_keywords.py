"""Between keywords and the command's options, which the command's own declarations supply."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from . import _core

_OWN_HELP = {
    "max_output": "Refuse more. Default: a third of the free memory, or for a file most of the free disk",
    "quiet": "No progress line",
}


@cache
def declared(command: str) -> dict[str, _core.Option]:
    """By keyword."""
    return {option.name.replace("-", "_"): option for option in _core.options_of(command)}


def _word(keyword: str, value: object) -> str:
    word = os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else str(value)
    if "\0" in word:
        raise ValueError(f"{keyword}= holds a null character")
    return word


def words_for(command: str, keywords: Mapping[str, object]) -> list[str]:
    options = declared(command)
    words = []
    for keyword, value in keywords.items():
        option = options[keyword]
        is_truth = isinstance(value, bool | np.bool_)
        if not option.placeholder:
            if not is_truth:
                raise TypeError(f"{keyword}= takes True or False, not {value!r}")
            if value or f"no_{keyword}" in options:
                words.append(f"--{option.name}" if value else f"--no-{option.name}")
            continue
        if is_truth:
            raise TypeError(f"{keyword}= takes a value ({option.placeholder}), not {value}")
        several = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else None
        if several is not None and option.placeholder in ("FILE", "SHEET", "STEM"):
            raise TypeError(f"{keyword}= takes the name of a file, not a {type(value).__name__}")
        parts = [_word(keyword, part) for part in ([value] if several is None else several)]
        for part in parts if option.repeats else [",".join(parts)]:
            words += [f"--{option.name}", part]
    return words


def in_python_terms(text: str, command: str) -> str:
    """A message of the command's, with `--top 10` as `top=10`, and `komet duo` as `komet.duo`."""
    options = declared(command)

    def keyword_for(match: re.Match[str]) -> str:
        keyword, rest = (match[1] or "output").replace("-", "_"), match[2] or ""
        value = rest.strip()
        if keyword not in options:
            return match[0]
        placeholder = options[keyword].placeholder
        if not placeholder:
            return f"{keyword}=True{rest}"
        if re.fullmatch(r"\d[\d.e-]*", value):
            return f"{keyword}={value}"
        if value[:1].isdigit() or "." in value or value in [*placeholder.split("|"), "none"]:
            return f'{keyword}="{value}"'
        return f"{keyword}={value if value.isupper() else rest}"

    text = re.sub(r"(?<![\w'/-])(?:--([a-z][a-z-]*)|-o\b)( \w(?:[\w./-]*\w)?)?", keyword_for, text)
    return re.sub(r"\bkomet (ccc|duo|ps|ld|epistasis|pca)\b", r"komet.\1", text)


def help_for(command: str, keywords: Iterable[str]) -> str:
    """A line for each, in the command's order."""
    wanted = set(keywords)
    lines = []
    for keyword, option in declared(command).items():
        text = _OWN_HELP.get(keyword, option.help).replace("standard output", "the rows come back")
        if keyword in wanted:
            lines.append(f"    {keyword}={option.placeholder or True}: {text.removesuffix('; required')}")
    return in_python_terms("\n".join(lines), command)
