"""The arithmetic that Foundry sheets hold in place of numbers, such as `max(1, @abilities.wis.mod)` or `@DEX/2`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

LONGEST_FORMULA = 200
LARGEST_RESULT = 10_000

OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "eq": operator.eq,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
    "ternary": lambda test, yes, no: yes if test else no,
    "btwn": lambda value, low, high: low <= value <= high,
    "when": lambda test, value: value if test else None,
    "match": lambda *cases: next((case for case in cases if case is not None), 0),
}
ARITHMETIC = re.compile(rf"(?:[0-9 .,()*/+-]|(?<![0-9.])(?:{'|'.join(FUNCTIONS)})\()+")


def work_out(formula: str, known: Mapping[str, float]) -> float | None:
    """The formula's value, or None if it has dice, a reference that is not `known`, or anything but arithmetic."""
    if len(formula) > LONGEST_FORMULA:
        return None
    unlabelled = re.sub(r"\[[^]]*]", "", formula.lower())
    plain = re.sub(r"@([\w.]+)", lambda match: f"({known.get(match[1], '?')})", unlabelled).strip()
    plain = re.sub(r"(?<![0-9.])0+(?=[0-9])", "", plain)  # The rulebooks print 5% as "05", which Python will not parse.
    if not ARITHMETIC.fullmatch(plain):
        return None
    try:
        result = _value(ast.parse(plain, mode="eval").body)
        return result if abs(result) <= LARGEST_RESULT else None
    except (SyntaxError, ArithmeticError, KeyError, TypeError, ValueError):
        return None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return number
        case ast.UnaryOp(op=sign, operand=operand):
            return OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left=left, op=sign, right=right):
            return OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return FUNCTIONS[name](*map(_value, arguments))
    raise ValueError("not arithmetic")
