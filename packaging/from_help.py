"""Writes the manual page and the shells' completions from opcov's own --help, so that none can go stale.

Usage: from_help.py OPCOV FOLDER
"""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

OPTION = re.compile(r"^  (?:-(\w), )?--([\w-]+)(?:=(\S+))? +(.*)$", re.MULTILINE)
# A description that lists a flag's values: "text, markdown or json", alone or after a colon.
CHOICES = re.compile(r"(?:^|: )((?:[a-z0-9]+, )*[a-z0-9]+ or [a-z0-9]+)(?:$|[; ]+(?:repeatable|\())")
PATH_VALUE = re.compile(r"FILE|PATH|DIR|\.json")


@dataclass
class Option:
    short: str
    long: str
    value: str
    text: str

    @property
    def choices(self) -> list[str]:
        found = CHOICES.search(self.text)
        return re.split(", | or ", found[1]) if found else []

    @property
    def takes_path(self) -> bool:
        return not self.choices and bool(PATH_VALUE.search(self.value))

    @property
    def flags(self) -> list[str]:
        return [f"-{self.short}"] * bool(self.short) + [f"--{self.long}"]


@dataclass
class Command:
    name: str
    operands: str
    summary: str
    example: str
    options: list[Option]

    @property
    def takes_ops(self) -> bool:
        return bool(re.search(r"\b(OP|NAME)\b", self.operands))


def run(*arguments: str) -> str:
    return subprocess.check_output([sys.argv[1], *arguments], encoding="utf-8")


def read_command(name: str) -> Command:
    text = run(name, "--help")
    usage, summary = text.split("\n\n")[:2]
    options = [Option(*fields) for fields in OPTION.findall(text)]
    return Command(name, usage.partition("] ")[2], summary, text.partition("Example:")[2].strip(), options)


def roff(text: str) -> str:
    return re.sub(r"^(?=[.'])", r"\\&", text.replace("\\", r"\e").replace("-", r"\-").replace("…", "..."))


def manual(commands: list[Command]) -> str:
    lines = []
    for command in commands:
        lines += [f'.SS "opcov {command.name} [OPTION...] {roff(command.operands)}"', roff(command.summary)]
        for option in command.options:
            value = f" \\fI{roff(option.value)}\\fR" if option.value else ""
            lines += [".TP", f"\\fB{roff(', '.join(option.flags))}\\fR{value}", roff(option.text)]
        lines += [".PP", "Example:", ".IP", ".EX", roff(command.example), ".EE"]
    template = Path(__file__).with_name("opcov.1.in").read_text(encoding="utf-8")
    return template.replace("@COMMANDS@", "\n".join(lines)).replace("@VERSION@", run("--version").split()[1])


def bash(commands: list[Command], ops: str) -> str:
    values, flags = [], []
    for command in commands:
        for option in command.options:
            patterns = " | ".join(f"'{command.name} {flag}'" for flag in option.flags)
            if option.value:
                values.append(f"    {patterns}) words='{' '.join(option.choices)}' ;;")
        names = " ".join(f"--{option.long}" for option in command.options)
        flags.append(f"        '{command.name} -') words='{names}' ;;")
    first_words = " ".join([*(command.name for command in commands), "--help", "--version"])
    with_ops = " | ".join(f"{command.name}*" for command in commands if command.takes_ops)
    return "\n".join(
        [
            "_opcov() {",
            "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=",
            '    [ "$flag" != = ] || flag=${COMP_WORDS[COMP_CWORD - 2]}',
            '    [ "$word" != = ] || word=',
            '    case "${COMP_WORDS[1]} $flag" in',
            *values,
            "    *)",
            '        case "${COMP_WORDS[1]} ${word:0:1}" in',
            *flags,
            f"        {with_ops}) words='{ops}' ;;",
            "        esac ;;",
            "    esac",
            f"    [ \"$COMP_CWORD\" != 1 ] || words='{first_words}'",
            '    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")',
            "}",
            "complete -o default -F _opcov opcov\n",
        ]
    )


def zsh_quote(text: str) -> str:
    return re.sub(r"([][:\\])", r"\\\1", text).replace("'", "'\\''")


def zsh_option(option: Option, flag: str) -> str:
    if not option.value:
        return f"'{flag}[{zsh_quote(option.text)}]'"
    action = f"({' '.join(option.choices)})" if option.choices else "_files" if option.takes_path else " "
    joiner = "=" if flag.startswith("--") else "+"
    return f"'*{flag}{joiner}[{zsh_quote(option.text)}]:{zsh_quote(option.value)}:{action}'"


def zsh(commands: list[Command], ops: str) -> str:
    lines = ["#compdef opcov", f"local -a ops=({ops})", "local -a commands=("]
    lines += [f"    '{command.name}:{zsh_quote(command.summary)}'" for command in commands]
    lines += [")", "if (( CURRENT == 2 )); then", "    _describe command commands", "    return", "fi"]
    lines += ["shift words", "(( CURRENT-- ))", "case $words[1] in"]
    for command in commands:
        specs = [zsh_option(option, flag) for option in command.options for flag in option.flags]
        operand = "'*:op:{compadd -a ops || _files}'" if command.takes_ops else "'*:path:_files'"
        lines.append(f"{command.name}) _arguments " + " \\\n    ".join([*specs, operand]) + " ;;")
    return "\n".join([*lines, "esac\n"])


def fish_quote(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"


def fish(commands: list[Command], ops: str) -> str:
    lines = []
    for command in commands:
        lines.append(
            f"complete -c opcov -n __fish_use_subcommand -f -a {command.name} -d {fish_quote(command.summary)}"
        )
        start = f"complete -c opcov -n '__fish_seen_subcommand_from {command.name}'"
        if command.takes_ops:
            lines.append(f"{start} -a '{ops}'")
        for option in command.options:
            short = f" -s {option.short}" if option.short else ""
            value = " -r" if option.takes_path else f" -x -a '{' '.join(option.choices)}'" if option.value else ""
            lines.append(f"{start}{short} -l {option.long}{value} -d {fish_quote(option.text)}")
    return "\n".join(lines) + "\n"


def main() -> None:
    commands = [read_command(name) for name in re.findall(r"^  (\w+)  ", run("--help"), re.MULTILINE)]
    ops = " ".join(op["name"] for op in json.loads(run("ops", "--format", "json"))["ops"])
    texts = {
        "opcov.1": manual(commands),
        "opcov": bash(commands, ops),
        "_opcov": zsh(commands, ops),
        "opcov.fish": fish(commands, ops),
    }
    for name, text in texts.items():
        Path(sys.argv[2], name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
