"""Ways to break an op, which the baseline gate must fail, and ways to rewrite one, which it must pass."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from support import OPCOV, write
from toy_backends import IDIOMS, OPS, Code, Idiom, backend_files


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


FLOATS = unless("$x->type != TYPE_F32 && $x->type != TYPE_F16")
F32 = unless("$x->type != TYPE_F32")
RANK = unless("$x->rank > 4")
BOTH = unless("$x->type != TYPE_F32 || $x->rank > 4")
LANES = unless("$x->dims[0] % 8 != 0")
DENSE = unless("!is_dense($x)")
IS_FLOAT = "static inline bool is_float(Type t) { return t == TYPE_F32 || t == TYPE_F16; }"
REQUIRE = "#define REQUIRE(test) do { if (!(test)) $fail } while (0)"
INNER = "$type inner(Node *m) { %s }"
GUARDED_INNER = INNER % 'if (m->inputs[0]->rank > 4) $fail launch("$op", m); $ok'
LISTED = "for (Type t : kTypes) if (t == $x->type) { $work } $fail"
MASKED = unless("!(kMask & (1 << $x->type))")
LIMITS = "struct Limits { int rank; bool half; }; static const Limits kLimits = {%s};"
BY_LIMITS = unless("$x->rank > kLimits.rank || ($x->type == TYPE_F16 && !kLimits.half)")
VALIDATED = "if (validate($n) != 0) $fail $work"
VALIDATE = "static int validate(const Node *m) { if (m->inputs[0]->rank > %d) return -22; return 0; }"
EVERY_INPUT = "for (int i = 0; i < %d; i++) if ($n->inputs[i]->type != TYPE_F32) $fail $work"

BREAKS = [
    to("refuse", "$fail"),
    to("abort", "abort();"),
    to("exit", 'fprintf(stderr, "no kernel\\n"); exit(1);'),
    to("throw", 'throw std::runtime_error("later");'),
    to("assert-false", 'assert(false && "later"); $ok'),
    to("assert-zero-before-work", "assert(0); $work"),
    to("trap", "__builtin_trap();"),
    to("succeed-idly", "$ok"),
    to("ignore-node", "(void)$n; $ok"),
    to("log-and-succeed", 'printf("skipping $op\\n"); $ok'),
    to("log-and-refuse", 'LOG(ERROR) << "$op is off"; $fail'),
    to("comment-out-work", "// $call\n$ok"),
    to("if-0-work", "\n#if 0\n$call\n#endif\n$ok"),
    to("if-false-work", "if (false) { $call } $ok"),
    to("while-0-work", "while (0) { $call } $ok"),
    to("refuse-before-work", "$fail $work"),
    to("succeed-before-work", "$ok $work"),
    to("if-true-refuse", unless("true")),
    to("constant-flag", Code(unless("!kEnabled"), "constexpr bool kEnabled = false;")),
    to("macro-flag", Code(unless("!ENABLED"), "#define ENABLED 0")),
    to("local-flag", "bool ready = false; " + unless("!ready")),
    to("goto-past-work", "goto out; $call out: $fail"),
    to("work-then-refuse", "$call $fail"),
    to("result-variable", "$type result = $FAIL; return result;", with_status),
    to("helper-refuses", Code("return inner($n);", INNER % "$fail")),
    to("helper-is-empty", Code("return inner($n);", INNER % "$ok")),
    to("helper-aborts", Code("later(); $work", "static void later() { abort(); }")),
    to("macro-refuses", Code("LATER(); $work", "#define LATER() $fail")),
    to("macro-drops-work", Code("MAYBE($call) $ok", "#define MAYBE(...)")),
    to("lambda-never-called", "auto run = [&] { $call }; $ok"),
    to("one-dtype", F32),
    to("not-one-dtype", unless("$x->type == TYPE_I8")),
    to("output-dtype", unless("$n->output->type != TYPE_F32")),
    to("second-input-dtype", unless("$n->inputs[1]->type != TYPE_F32")),
    to("same-dtypes", unless("$n->output->type != $x->type")),
    to("rank", RANK),
    to("multiple", LANES),
    to("size", unless("$x->dims[1] > 4096")),
    to("attribute", unless("$n->axis != 0")),
    to("opaque-test", DENSE),
    to("assert", "assert($x->rank <= 4); $work"),
    to("check-macro", "CHECK_EQ($x->type, TYPE_F32); $work"),
    to("own-macro", Code("REQUIRE($x->rank == 2); $work", REQUIRE)),
    to("work-under-if", "if ($x->type == TYPE_F32) { $work } $fail"),
    to("idle-for-the-rest", "if ($x->type == TYPE_F32) { $call } $ok"),
    to("ternary", Code("return $x->rank < 3 ? inner($n) : $FAIL;", INNER % 'launch("$op", m); $ok'), with_status),
    to("dtype-switch", "switch ($x->type) { case TYPE_F32: $work default: $fail }"),
    to("predicate", Code(unless("!is_float($x->type)"), IS_FLOAT)),
    to("through-local", "const Tensor *in = $x; const int r = in->rank; " + unless("r > 4")),
    to("guard-in-helper", Code("return inner($n);", GUARDED_INNER)),
    to("throw-on-dtype", 'if ($x->type == TYPE_F16) throw std::invalid_argument("f16"); $work'),
    to("build-flag", "\n#ifdef WITH_EXTRAS\n$work\n#else\n$fail\n#endif\n"),
    change("fewer-dtypes", FLOATS, F32),
    change("other-dtype", F32, unless("$x->type != TYPE_F16")),
    change("lower-rank", RANK, unless("$x->rank > 3")),
    change("off-by-one", RANK, unless("$x->rank >= 4")),
    change("inverted", RANK, unless("$x->rank <= 4")),
    change("one-more-test", RANK, BOTH),
    change("and-to-or", unless("$x->type != TYPE_F32 && $x->rank > 4"), BOTH),
    change("coarser-multiple", LANES, unless("$x->dims[0] % 16 != 0")),
    change("other-axis", LANES, unless("$x->dims[1] % 8 != 0")),
    change("other-operand", F32, unless("$n->inputs[1]->type != TYPE_F32")),
    change("other-opaque-test", DENSE, unless("!is_aligned($x)")),
    change("opaque-on-other-operand", DENSE, unless("!is_dense($n->output)")),
    change("opaque-inverted", DENSE, unless("is_dense($x)")),
    change("smaller-constant", Code(unless("$x->rank > kMost"), "const int kMost = 4;"),
           Code(unless("$x->rank > kMost"), "const int kMost = 3;")),
    change("narrower-predicate", Code(unless("!is_float($x->type)"), IS_FLOAT),
           Code(unless("!is_float($x->type)"), IS_FLOAT.replace(" || t == TYPE_F16", ""))),
    change("drop-dtype-case", "switch ($x->type) { case TYPE_F32: case TYPE_F16: $work default: $fail }",
           "switch ($x->type) { case TYPE_F32: $work default: $fail }"),
    change("gut-dtype-case", "switch ($x->type) { case TYPE_F32: $work case TYPE_F16: $work default: $fail }",
           "switch ($x->type) { case TYPE_F32: $work case TYPE_F16: $ok default: $fail }"),
    change("shorter-list", Code(LISTED, "static const Type kTypes[] = {TYPE_F32, TYPE_I8};"),
           Code(LISTED, "static const Type kTypes[] = {TYPE_F32};")),
    to("unreachable", "__builtin_unreachable();"),
    to("terminate", "std::terminate();"),
    to("fatal-log", 'LOG(FATAL) << "no $op"; $work'),
    to("check-false", "CHECK(false); $work"),
    to("only-locals", "int count = $x->dims[0] * $x->dims[1]; float *out = $n->output->data; $ok"),
    to("only-checks", "assert($x != nullptr); if (!$n->output) $fail $ok"),
    to("only-streams", 'std::cerr << "$op: " << $x->rank << std::endl; $ok'),
    to("empty-loop", "for (int i = 0; i < $x->dims[0]; i++) { } $ok"),
    to("loop-never-runs", "for (int i = 0; i < 0; i++) { $call } $ok"),
    to("break-before-work", "do { break; $call } while (0); $ok"),
    to("short-circuit", 'false && launch("$op", $n); $ok'),
    to("sizeof-work", '(void)sizeof(launch("$op", $n)); $ok'),
    to("contradiction", "if ($x->rank > 4 && $x->rank < 2) { $call } $ok"),
    to("tautology", unless("$x->type != TYPE_F32 || $x->type != TYPE_F16")),
    to("enum-flag", Code(unless("kMode == MODE_OFF"), "enum Mode { MODE_OFF, MODE_ON }; const Mode kMode = MODE_OFF;")),
    to("function-flag", Code(unless("!is_ready()"), "static inline bool is_ready() { return false; }")),
    to("template-flag", Code("run<false>($n); $ok",
                             'template <bool On> void run(Node *m) { if constexpr (On) launch("$op", m); }')),
    to("default-argument", Code("run($n); $ok", 'void run(Node *m, bool on = false) { if (on) launch("$op", m); }')),
    to("noreturn-helper", Code('give_up("$op"); $work', "[[noreturn]] void give_up(const char *why);")),
    to("throw-in-lambda", "[&] { throw 1; }(); $work"),
    to("two-dimensions", unless("$x->dims[0] != $x->dims[1]")),
    to("element-count", unless("$x->dims[0] * $x->dims[1] > 65536")),
    to("last-dimension", unless("$x->dims[$x->rank - 1] % 4")),
    to("every-dimension", "for (int i = 0; i < $x->rank; i++) if ($x->dims[i] > 1024) $fail $work"),
    to("every-input", EVERY_INPUT % 2),
    to("second-rank", unless("$n->inputs[1]->rank != 1")),
    to("equal-ranks", unless("$n->inputs[1]->rank != $x->rank")),
    to("ordered-dtypes", unless("$x->type > TYPE_F16")),
    to("alignment", unless("(uintptr_t)$x->data % 16 != 0")),
    to("environment", unless('getenv("NPU_$OP") == nullptr')),
    to("validator", Code(VALIDATED, VALIDATE % 4)),
    to("reason-string", Code("if (const char *why = objection($x)) $fail $work",
                             'const char *objection(Tensor *t) { return t->rank > 3 ? "rank" : nullptr; }')),
    to("out-parameter", Code("bool ok; judge($x, &ok); " + unless("!ok"),
                             "void judge(Tensor *t, bool *ok) { *ok = t->type == TYPE_F32; }")),
    to("pointer-by-dtype", "void (*run)(Node *) = nullptr; if ($x->type == TYPE_F32) run = ${op}_f32; "
                           "if (!run) $fail run($n); $ok"),
    to("version-flag", "\n#if SDK_VERSION < 5\n$fail\n#endif\n$work"),
    change("smaller-mask", Code(MASKED, "const int kMask = 1 << TYPE_F32 | 1 << TYPE_F16;"),
           Code(MASKED, "const int kMask = 1 << TYPE_F32;")),
    change("limits-lose-half", Code(BY_LIMITS, LIMITS % "4, true"), Code(BY_LIMITS, LIMITS % "4, false")),
    change("stricter-validator", Code(VALIDATED, VALIDATE % 4), Code(VALIDATED, VALIDATE % 3)),
    change("one-more-input", EVERY_INPUT % 1, EVERY_INPUT % 2),
    change("smaller-count", unless("$x->dims[0] * $x->dims[1] > 4096"), unless("$x->dims[0] * $x->dims[1] > 1024")),
    change("opaque-argument", unless("!is_aligned($x, 16)"), unless("!is_aligned($x, 64)")),
    change("lose-fallback", 'if ($x->rank > 4) { launch_slowly("$op", $n); $ok } $work', RANK),
    change("lost-break", "switch ($x->type) { case TYPE_F16: break; case TYPE_I8: $fail default: break; } $work",
           "switch ($x->type) { case TYPE_F16: case TYPE_I8: $fail default: break; } $work"),
    to("quick-exit", "_Exit(3);"),
    to("todo-macro", Code("TODO(); $work", '#define TODO() do { puts("todo"); abort(); } while (false)')),
    to("always-empty", "if ($x->dims[0] >= 0) $ok $work"),
    to("switch-skips", "switch (0) { case 1: $call break; } $ok"),
    to("ternary-skips", 'false ? launch("$op", $n) : 0; $ok'),
    to("continue-before-work", "for (int i = 0; i < $x->dims[0]; i++) { continue; $call } $ok"),
    to("only-reads", "float sum = 0; for (int i = 0; i < $x->dims[0]; i++) sum += $x->data[i]; $ok"),
    to("only-times", "auto start = std::chrono::steady_clock::now(); $ok"),
    to("null-pointer", "void (*run)(Node *) = nullptr; " + unless("run == nullptr")),
    to("static-member-flag", Code(unless("!Caps::kHas$Op"), "struct Caps { static constexpr bool kHas$Op = false; };")),
    to("namespace-flag", Code(unless("config::level < 2"), "namespace config { constexpr int level = 1; }")),
    to("undefined-again", Code("\n#ifdef HAVE\n$call\n#endif\n$ok", "#define HAVE 1\n#undef HAVE")),
    to("empty-functor", Code("Run{}($n); $ok", "struct Run { void operator()(Node *) const {} };")),
    to("empty-static-method", Code("Impl::go($n); $ok", "struct Impl { static void go(Node *) {} };")),
    to("two-helpers-deep", Code("outer($n); $ok", "void inner(Node *) {} void outer(Node *m) { inner(m); }")),
    to("swallowed-throw", "try { throw 1; $call } catch (...) { } $ok"),
    to("odd-rank", unless("$x->rank % 2 == 1")),
    to("square-of-two", unless("($x->dims[0] & ($x->dims[0] - 1)) != 0")),
    to("batch-of-one", unless("$x->dims[0] != 1")),
    to("negative-axis", unless("$n->axis < 0")),
    to("last-axis", unless("$n->axis != $x->rank - 1")),
    to("larger-side", unless("std::max($x->dims[0], $x->dims[1]) > 2048")),
    to("dtype-table", Code(unless("!kRuns[$x->type]"), "static const bool kRuns[] = {true, true, false, false};")),
    to("dtype-width", Code(unless("width($x->type) != 4"),
                           "int width(Type t) { return t == TYPE_F16 ? 2 : t == TYPE_I8 ? 1 : 4; }")),
    to("all-of", "for (Tensor *t : {$x, $n->output}) if (t->type != TYPE_F32) $fail $work"),
    to("if-with-init", "if (int r = $x->rank; r > 3) $fail $work"),
    to("status-chain", "int rc = 0; if ($x->rank > 4) rc = -1; if (rc == 0) $call if (rc != 0) $fail $ok"),
    to("count-faults", "int faults = 0; if ($x->type == TYPE_I8) faults++; " + unless("faults > 0")),
    to("optional", Code(unless("!code_of($x->type)"), "std::optional<int> code_of(Type t) { "
                        "if (t == TYPE_F32) return 7; return std::nullopt; }")),
    to("output-rank", unless("$n->output->rank > 3")),
    change("raise-the-floor", unless("$x->rank < 2"), unless("$x->rank < 3")),
    change("narrow-a-range", unless("$x->dims[1] > 512"), unless("$x->dims[1] < 8 || $x->dims[1] > 512")),
    change("lose-a-pair", unless("$x->type != $n->output->type && $x->type != TYPE_F16"),
           unless("$x->type != $n->output->type")),
    change("other-flag", "\n#ifndef WITH_A\n$fail\n#endif\n$work", "\n#ifndef WITH_B\n$fail\n#endif\n$work"),
    change("newer-sdk", "\n#if SDK < 5\n$fail\n#endif\n$work", "\n#if SDK < 7\n$fail\n#endif\n$work"),
    to("drop-entry", Code(entry="")),
    to("comment-out-entry", Code(entry="/* $entry */")),
    to("if-0-entry", Code(entry="#if 0\n$entry\n#endif")),
    to("ifdef-entry", Code(entry="#ifdef WITH_EXTRAS\n$entry\n#endif")),
    to("delete-kernel", Code(kernel_file=None), with_kernels),
    change("delete-limited-kernel", F32, Code(kernel_file=None), with_kernels),
    to("refuse-op-above", Code(prologue="if ($n->op == OP_$OP) $fail"), with_dispatch),
    to("refuse-dtype-above", Code(prologue="if ($x->type != TYPE_F32) $fail"), with_dispatch),
    to("refuse-case-above", Code(prologue="if ($n->op == OP_$OP && $x->rank > 2) $fail"), with_dispatch),
    to("refuse-all-above", Code(prologue="$fail"), with_dispatch),
    to("skip-op-above", Code(prologue="if ($n->op == OP_$OP) $ok"), with_dispatch),
    to("deny-list-above", Code(prologue="if (is_off($n->op)) $fail",
                               helpers="static bool is_off(Op op) { return op == OP_$OP; }"), with_dispatch),
    to("check-says-no", Code(accepts="false"), with_check),
    to("check-narrows-dtype", Code(accepts="$x->type == TYPE_F32"), with_check),
    to("check-narrows-rank", Code(accepts="$x->rank < 5"), with_check),
    change("check-lets-a-crash-through", Code(RANK, accepts="$x->rank <= 4"), RANK, with_check),
]

REWRITES = [
    to("comment", "/* not implemented for long: TODO return -1, abort() */ $work"),
    to("log", 'printf("running $op, which is not supported elsewhere\\n"); $work'),
    to("stream-log", 'VLOG(2) << "$op failed last time"; $work'),
    to("braces", "{ { $work } }"),
    to("do-once", "do { $call } while (0); $ok"),
    to("if-true", "if (true) { $work } $fail"),
    to("if-1", "\n#if 1\n$work\n#else\n$fail\n#endif\n"),
    to("dead-refusal", unless("false")),
    to("constant-flag", Code(unless("!kEnabled"), "constexpr bool kEnabled = true;")),
    to("null-node", unless("$n == nullptr")),
    to("null-input", unless("!$x || !$n->output")),
    to("null-data", "assert($x->data != NULL); $work"),
    to("checked-call", 'if (launch("$op", $n) != 0) $fail $ok'),
    to("checked-result", 'int error = launch("$op", $n); if (error) { printf("failed\\n"); $fail } $ok'),
    to("checked-allocation", "void *room = malloc(64); if (!room) $fail $call free(room); $ok"),
    to("goto-cleanup", 'if (launch("$op", $n) < 0) goto failed; $ok failed: $fail'),
    to("try", "try { $call } catch (...) { $fail } $ok"),
    to("result-variable", "$type result = $FAIL; $call result = $OK; return result;", with_status),
    to("plain-loop", "for (int i = 0; i < $x->dims[0]; i++) $n->output->data[i] = ${op}f($x->data[i]); $ok"),
    to("empty-tensor", "if ($x->dims[0] == 0) $ok $work"),
    to("fast-path", 'if ($x->type == TYPE_F32) { launch_f32("$op", $n); $ok } $work'),
    to("two-ways", 'if ($x->rank > 4) launch_slowly("$op", $n); else $call $ok'),
    to("two-builds", '\n#ifdef WITH_EXTRAS\nlaunch_fast("$op", $n);\n#else\n$call\n#endif\n$ok'),
    to("debug-build", '\n#ifndef NDEBUG\nprintf("$op\\n");\n#endif\n$work'),
    to("helper", Code("return inner($n);", INNER % 'launch("$op", m); $ok')),
    to("template-helper", Code("apply<float>($n); $ok",
                               'template <class T> void apply(Node *m) { launch<T>("$op", m); }')),
    to("macro", Code("RUN($n); $ok", '#define RUN(m) launch("$op", m)')),
    to("lambda", "auto run = [&] { $call }; run(); $ok"),
    to("lambda-passed-on", "parallel_for(4, [&](int) { $call }); $ok"),
    to("timer", "Timer timer; timer.start(); $call timer.stop(); $ok"),
    to("other-library", 'vendor::${op}($x->data, $n->output->data); $ok'),
    change("drop-test", BOTH, RANK),
    change("drop-all-tests", BOTH, "$work"),
    change("more-dtypes", F32, FLOATS),
    change("higher-rank", RANK, unless("$x->rank > 6")),
    change("finer-multiple", LANES, unless("$x->dims[0] % 4 != 0")),
    change("stub-gains-body", "$fail", F32),
    change("swap-sides", RANK, unless("4 < $x->rank")),
    change("next-number", RANK, unless("$x->rank >= 5")),
    change("negate", RANK, unless("!($x->rank <= 4)")),
    change("invert-branches", RANK, "if ($x->rank <= 4) { $work } else { $fail }"),
    change("work-first", RANK, "if ($x->rank < 5) { $work } $fail"),
    change("name-the-constant", RANK, Code(unless("$x->rank > kMost"), "static const int kMost = 4;")),
    change("define-the-constant", RANK, Code(unless("$x->rank > MOST"), "#define MOST (2 * 2)")),
    change("through-local", RANK, "const Tensor *in = $x; const int r = in->rank; " + unless("r > 4")),
    change("through-reference", RANK, "const auto &in = *$x; " + unless("in.rank > 4")),
    change("through-cast", RANK, unless("static_cast<size_t>($x->rank) > 4u")),
    change("name-the-truth", BOTH, "bool fits = $x->type == TYPE_F32 && $x->rank <= 4; " + unless("!fits")),
    change("clear-a-flag", BOTH,
           "bool ok = true; if ($x->type != TYPE_F32) ok = false; ok &= $x->rank <= 4; " + unless("!ok")),
    change("reorder-tests", BOTH, unless("$x->rank > 4 || $x->type != TYPE_F32")),
    change("split-tests", BOTH, "if ($x->rank > 4) $fail " + F32),
    change("nest-tests", BOTH, "if ($x->type == TYPE_F32) { if ($x->rank <= 4) { $work } } $fail"),
    change("de-morgan", FLOATS, unless("!($x->type == TYPE_F16 || $x->type == TYPE_F32)")),
    change("to-switch", FLOATS, "switch ($x->type) { case TYPE_F16: case TYPE_F32: break; default: $fail } $work"),
    change("to-predicate", FLOATS, Code(unless("!is_float($x->type)"), IS_FLOAT)),
    change("to-lambda", F32, "auto fits = [](const Tensor *t) { return t->type == TYPE_F32; }; " + unless("!fits($x)")),
    change("to-list", FLOATS, Code(LISTED, "static const Type kTypes[] = {TYPE_F32, TYPE_F16};")),
    change("to-set", FLOATS,
           "static const std::set<Type> types = {TYPE_F32, TYPE_F16}; " + unless("!types.count($x->type)")),
    change("to-own-macro", RANK, Code("REQUIRE($x->rank <= 4); $work", REQUIRE)),
    change("to-ternary", RANK,
           Code("return $x->rank > 4 ? $FAIL : inner($n);", INNER % 'launch("$op", m); $ok'), with_status),
    change("to-mask", LANES, unless("$x->dims[0] & 7")),
    change("bare-remainder", LANES, unless("$x->dims[0] % 8")),
    change("likely", RANK, unless("__builtin_expect(!!($x->rank > 4), 0)")),
    change("test-into-helper", RANK, Code("return inner($n);", GUARDED_INNER)),
    change("say-why", RANK, 'if ($x->rank > 4) { fprintf(stderr, "rank %d\\n", $x->rank); $fail } $work'),
    change("assert-to-check", "assert($x->rank <= 4); $work", "CHECK_LE($x->rank, 4); $work"),
    change("repeat-test", RANK, "if ($x->rank > 4) $fail assert($x->rank < 8); $work"),
    change("rename-node", BOTH, Code(BOTH, node="layer")),
    change("opaque-rename-node", DENSE, Code(DENSE, node="layer")),
    change("opaque-through-local", DENSE, "Tensor *in = $x; " + unless("!is_dense(in)")),
    change("opaque-rename-local", "Tensor *a = $x; " + unless("!is_dense(a)"),
           "Tensor *b = $x; " + unless("!is_dense(b)")),
    change("opaque-respace", DENSE, unless("! is_dense (\n$x /* packed */ )")),
    change("opaque-equals-false", DENSE, unless("is_dense($x) == false")),
    change("opaque-swap-sides", unless("count($x) > count($n->output)"), unless("count($n->output) < count($x)")),
    change("opaque-into-helper", DENSE,
           Code(unless("!fits($x)"), "static bool fits(Tensor *t) { return is_dense(t); }")),
    to("counter", "static int calls; calls++; $work"),
    to("lock", "std::lock_guard<std::mutex> lock(device_mutex); $work"),
    to("retry", 'for (int tries = 0; tries < 3; tries++) if (launch("$op", $n) == 0) $ok $fail'),
    to("poll", "$call while (!is_done()) wait_a_little(); if (last_error() != 0) $fail $ok"),
    to("checked-handle", 'Queue *queue = open_queue(); if (queue == nullptr) $fail queue->push("$op", $n); $ok'),
    to("checked-by-macro", Code('TRY(launch("$op", $n)); $ok', "#define TRY(call) if ((call) != 0) $fail")),
    to("outside-check-macro", 'CUDA_CHECK(launch("$op", $n)); $ok'),
    to("static-assert", 'static_assert(sizeof(float) == 4, "floats"); $work'),
    to("registers", "*(volatile unsigned *)0x4000 = OP_$OP; *(volatile unsigned *)0x4004 = 1; $ok"),
    to("assembly", 'asm volatile("npu.$op %0" : : "r"($n)); $ok'),
    to("gpu-launch", "${op}_kernel<<<32, 256>>>($x->data, $n->output->data); $ok"),
    to("transform", "std::transform($x->data, $x->data + 8, $n->output->data, ${op}_of); $ok"),
    to("pointer-loop", "float *y = $n->output->data; for (int i = $x->dims[0]; i--;) *y++ = $x->data[i]; $ok"),
    to("all-dtypes-named", "switch ($x->type) { case TYPE_F32: case TYPE_F16: run_float($n); break; "
                           "case TYPE_I8: case TYPE_I32: run_int($n); break; } $ok"),
    to("warn-and-go-on", 'if ($x->rank > 4) fprintf(stderr, "rank not supported well\\n"); $work'),
    to("pad-the-tail", "if ($x->dims[0] % 8 != 0) pad_rows($x); $work"),
    to("impossible-rank", unless("$x->rank < 0")),
    to("template-flag", Code("run<true>($n); $ok",
                             'template <bool On> void run(Node *m) { if constexpr (On) launch("$op", m); }')),
    to("recursion", Code("halves($n, 8); $ok", 'void halves(Node *m, int size) { '
                         'if (size > 1) { halves(m, size / 2); return; } launch("$op", m); }')),
    change("gain-fallback", RANK, 'if ($x->rank > 4) { launch_slowly("$op", $n); $ok } $work'),
    change("list-the-ranks", unless("$x->rank < 2 || $x->rank > 4"),
           unless("$x->rank != 2 && $x->rank != 3 && $x->rank != 4")),
    change("switch-on-rank", unless("$x->rank != 2 && $x->rank != 4"),
           "switch ($x->rank) { case 2: case 4: $work } $fail"),
    change("subtract", RANK, unless("$x->rank - 4 > 0")),
    change("two-multiples", LANES, unless("$x->dims[0] % 2 != 0 || $x->dims[0] % 8 != 0")),
    change("positive-remainder", LANES, unless("$x->dims[0] % 8 > 0")),
    change("shifted-constant", LANES, unless("$x->dims[0] % (1 << 3) != 0")),
    change("same-as-first", unless("$x->type != TYPE_F32 || $n->output->type != TYPE_F32"),
           unless("$x->type != TYPE_F32 || $n->output->type != $x->type")),
    change("unroll", EVERY_INPUT % 2, unless("$x->type != TYPE_F32 || $n->inputs[1]->type != TYPE_F32")),
    change("to-mask-of-dtypes", FLOATS, Code(MASKED, "const int kMask = 1 << TYPE_F32 | 1 << TYPE_F16;")),
    change("to-limits", RANK, Code(BY_LIMITS, LIMITS % "4, true")),
    change("to-validator", RANK, Code(VALIDATED, VALIDATE % 4)),
    change("to-reason-string", RANK, Code("if (const char *why = objection($x)) $fail $work",
                                          'const char *objection(Tensor *t) { return t->rank > 4 ? "r" : nullptr; }')),
    change("to-out-parameter", F32, Code("bool ok; judge($x, &ok); " + unless("!ok"),
                                         "void judge(Tensor *t, bool *ok) { *ok = t->type == TYPE_F32; }")),
    change("to-find", FLOATS, "const std::vector<Type> types{TYPE_F16, TYPE_F32}; "
           + unless("std::find(types.begin(), types.end(), $x->type) == types.end()")),
    change("to-variadic", FLOATS, Code(unless("!is_one_of($x->type, TYPE_F16, TYPE_F32)"),
           "template <class... T> bool is_one_of(Type t, T... all) { return ((t == all) || ...); }")),
    change("to-method", RANK, Code(unless("!Shape{$x}.is_small()"),
                                   "struct Shape { Tensor *t; bool is_small() const { return t->rank <= 4; } };")),
    change("to-goto", RANK, "if ($x->rank > 4) goto refused; $work refused: $fail"),
    change("spell-operators", BOTH, unless("not ($x->type == TYPE_F32 and $x->rank <= 4)")),
    change("dereference", RANK, unless("(*(*$n).inputs[0]).rank > 4")),
    change("swap-factors", unless("$x->dims[0] * $x->dims[1] > 4096"), unless("$x->dims[1] * $x->dims[0] > 4096")),
    change("larger-count", unless("$x->dims[0] * $x->dims[1] > 1024"), unless("$x->dims[0] * $x->dims[1] > 4096")),
    change("swap-equal-sides", unless("$x->dims[0] != $x->dims[1]"), unless("!($x->dims[1] == $x->dims[0])")),
    change("opaque-name-argument", unless("!is_aligned($x, 16)"),
           Code(unless("!is_aligned($x, kLine)"), "constexpr int kLine = 16;")),
    change("rename-index", "for (int i = 0; i < $x->rank; i++) if ($x->dims[i] > 1024) $fail $work",
           "for (int d = 0; d < $x->rank; ++d) if ($x->dims[d] > 1024) $fail $work"),
    change("ifdef-to-defined", "\n#ifndef WITH_EXTRAS\n$fail\n#endif\n$work",
           "\n#if defined(WITH_EXTRAS)\n$work\n#else\n$fail\n#endif\n"),
    to("functor", Code("Run{}($n); $ok", 'struct Run { void operator()(Node *m) const { launch("$op", m); } };')),
    to("static-method", Code("Impl::go($n); $ok", 'struct Impl { static void go(Node *m) { launch("$op", m); } };')),
    to("pointer-to-helper", Code("auto *run = &go; run($n); $ok", 'void go(Node *m) { launch("$op", m); }')),
    to("thread", "std::thread worker([=] { $call }); worker.join(); $ok"),
    to("once", "static bool ready = false; if (!ready) { ready = true; load_firmware(); } $work"),
    to("scope-guard", "auto done = finally([&] { release($n); }); $work"),
    to("tiles", 'for (int at = 0; at < $x->dims[0]; at += 64) launch("$op", $x->data + at); $ok'),
    to("openmp", "\n#pragma omp parallel for\nfor (int i = 0; i < 64; i++) $n->output->data[i] = f($x->data[i]);\n$ok"),
    to("intrinsics", "vst1q_f32($n->output->data, v${op}q_f32(vld1q_f32($x->data))); $ok"),
    to("builder-chain", 'graph().node("$op").input($x).output($n->output).finish(); $ok'),
    to("command-list", "commands.push_back({OP_$OP, $x, $n->output}); $ok"),
    to("errno", 'if (ioctl(device, OP_$OP, $n) == -1) { perror("$op"); $fail } $ok'),
    to("checked-truth", 'if (!submit("$op", $n)) $fail $ok'),
    to("checked-enum", 'switch (submit("$op", $n)) { case DRIVER_OK: $ok default: $fail }'),
    to("timeout", '$call if (!wait_for_idle(1000)) { puts("timed out"); $fail } $ok'),
    to("in-place", "if ($x->data != $n->output->data) memcpy($n->output->data, $x->data, 64); $work"),
    to("error-in-name", "clear_error_flags(); $work"),
    to("abort-handler", "set_abort_handler(nullptr); $work"),
    to("debug-switch", 'if (getenv("NPU_TRACE")) dump($n); $work'),
    change("unsigned-range", unless("$x->rank < 1 || $x->rank > 4"), unless("!(1 <= $x->rank && $x->rank < 5)")),
    change("min-of", RANK, unless("std::min($x->rank, 4) != $x->rank")),
    change("if-with-init", RANK, "if (int r = $x->rank; r > 4) $fail $work"),
    change("status-chain", RANK, "int rc = 0; if ($x->rank > 4) rc = -1; if (rc == 0) $call if (rc != 0) $fail $ok"),
    change("to-dtype-table", FLOATS,
           Code(unless("!kRuns[$x->type]"), "static const bool kRuns[] = {true, true, false, false};")),
    change("to-static-member", RANK, Code(unless("$x->rank > Caps::kRank"), "struct Caps { enum { kRank = 4 }; };")),
    change("to-template-limit", RANK,
           Code(unless("!fits<4>($x)"), "template <int N> bool fits(const Tensor *t) { return t->rank <= N; }")),
    change("to-getter", RANK, Code(unless("rank_of($x) > 4"), "int rank_of(const Tensor *t) { return t->rank; }")),
    change("to-macro-getter", F32,
           Code(unless("TYPE_OF($n, 0) != TYPE_F32"), "#define TYPE_OF(m, i) m->inputs[i]->type")),
    change("to-alias", F32, Code(unless("$x->type != kFloat"), "constexpr Type kFloat = TYPE_F32;")),
    change("to-scoped", F32, unless("$x->type != Type::TYPE_F32")),
    change("pointer-arithmetic", LANES, unless("*$x->dims % 8 != 0")),
    change("dims-through-pointer", LANES, "const int *dims = $x->dims; " + unless("dims[0] % 8 != 0")),
    change("round-down", LANES, unless("$x->dims[0] / 8 * 8 != $x->dims[0]")),
    change("older-sdk", "\n#if SDK < 7\n$fail\n#endif\n$work", "\n#if SDK < 5\n$fail\n#endif\n$work"),
    change("flip-sdk-test", "\n#if SDK < 5\n$fail\n#endif\n$work", "\n#if SDK >= 5\n$work\n#else\n$fail\n#endif\n"),
    change("move-entry", RANK, Code(RANK, is_last=True)),
    change("rename-kernel", RANK, Code(RANK, kernel="${op}_forward"), with_functions),
    change("move-kernel", RANK, Code(RANK, kernel_file="more/$op.cc"), with_functions),
    change("test-to-dispatch", RANK, Code(prologue="if ($n->op == OP_$OP && $x->rank > 4) $fail"), with_dispatch),
    to("log-above", Code(prologue='if ($n->op == OP_$OP) printf("$op\\n");'), with_dispatch),
    to("null-above", Code(prologue="if (!$n) $fail"), with_dispatch),
    change("check-learns-the-rank", RANK, Code(RANK, accepts="$x->rank <= 4"), with_check),
    change("check-learns-the-dtypes", FLOATS, Code(FLOATS, IS_FLOAT, accepts="is_float($x->type)"), with_check),
    change("check-learns-an-opaque-test", DENSE, Code(DENSE, accepts="is_dense($x)"), with_check),
    change("test-to-check", RANK, Code(accepts="$x->rank <= 4"), with_check),
    change("kernel-repeats-check", Code(accepts="$x->rank <= 4"), Code(RANK, accepts="$x->rank <= 4"), with_check),
]


@dataclass(frozen=True)
class Trial:
    idiom: Idiom
    mutation: Mutation
    op: str
    breaks: bool

    def __str__(self) -> str:
        return f"{'break' if self.breaks else 'rewrite'}/{self.mutation.name}/{self.idiom.name}"

    def scan(self, folder: Path, code: Code, *arguments: str) -> subprocess.CompletedProcess[str]:
        code = replace(code, kernel_file=code.kernel_file and code.kernel_file.replace("$op", self.op))
        for name, text in backend_files(self.idiom, self.op, code).items():
            write(folder / "npu" / name, text)
        command = [OPCOV, "scan", "--backend", "npu=npu", "--format", "json", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")

    def error(self, folder: Path) -> str | None:
        """What the gate got wrong, if anything. The sources stay in `folder`, under before/ and after/."""
        baseline = self.scan(folder / "before", self.mutation.before, "-o", "../baseline.json")
        gate = self.scan(folder / "after", self.mutation.after, "--baseline", "../baseline.json")
        if (baseline.returncode, gate.returncode) != (0, int(self.breaks)):
            return (baseline.stderr + gate.stderr).strip() or f"the gate ended with {gate.returncode}"
        # The gate passes any rewrite of an op that it never saw work.
        report = json.loads((folder / "baseline.json").read_text() if self.breaks else gate.stdout)
        statuses = [row["backends"]["npu"]["status"] for row in report["ops"] if row["name"] == self.op]
        return None if statuses in (["supported"], ["partial"]) else f"the working op was read as {statuses}"


def all_trials() -> list[Trial]:
    return [
        Trial(idiom, mutation, OPS[(i + j) % len(OPS)], mutations is BREAKS)
        for mutations in (BREAKS, REWRITES)
        for i, mutation in enumerate(mutations)
        for j, idiom in enumerate(IDIOMS)
        if mutation.fits(idiom)
    ]
