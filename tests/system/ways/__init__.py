"""An edit to one op of a toy backend, and the idioms in which it can be made."""

from collections.abc import Callable
from dataclasses import dataclass

from toy_backends import Code, Idiom


def anywhere(idiom: Idiom) -> bool:
    return True


def with_status(idiom: Idiom) -> bool:
    return idiom.convention.type != "void"


def with_kernels(idiom: Idiom) -> bool:
    return not idiom.is_inline


def with_functions(idiom: Idiom) -> bool:
    return with_kernels(idiom) and not idiom.has_classes


def with_dispatch(idiom: Idiom) -> bool:
    return idiom.dispatches


def with_check(idiom: Idiom) -> bool:
    return bool(idiom.support)


def only(*names: str) -> Callable[[Idiom], bool]:
    return lambda idiom: idiom.name in names


@dataclass(frozen=True)
class Mutation:
    name: str
    before: Code
    after: Code
    fits: Callable[[Idiom], bool] = anywhere


def to(name: str, after: Code | str, fits: Callable[[Idiom], bool] = anywhere) -> Mutation:
    return change(name, Code(), after, fits)


def change(name: str, before: Code | str, after: Code | str, fits: Callable[[Idiom], bool] = anywhere) -> Mutation:
    before, after = (Code(code) if isinstance(code, str) else code for code in (before, after))
    return Mutation(name, before, after, fits)


def unless(refused: str) -> str:
    return f"if ({refused}) $fail $work"
