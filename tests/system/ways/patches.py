"""C++: patches as they come in review, with workarounds, hardening and modern library idioms."""

from toy_backends import Code

from ways import change, only, to, unless, with_check, with_dispatch, with_functions, with_status
from ways.spellings import BOTH, DENSE, F32, FLOATS, IS_FLOAT, LANES, RANK
from ways.upkeep import COUNT, SAME, answers, saying

WIDTH = ("static int width_of(Type t) { switch (t) { case TYPE_F32: case TYPE_I32: return 4; "
         "case TYPE_F16: return 2; default: return 1; } }")
LONGEST = ("static int longest(const Tensor *t) { int most = 0; "
           "for (int i = 0; i < t->rank; i++) most = std::max(most, t->dims[i]); return most; }")
TO_HW = "static int to_hw(Type t) { switch (t) { case TYPE_F32: return 1; %s default: return -1; } }"
BY_HW = 'int code = to_hw($x->type); if (code < 0) $fail launch("$op", code, $n); $ok'
NAMES = 'static const std::map<Type, const char *> kShaders = {{TYPE_F32, "f32"}%s};'
BY_NAME = "auto it = kShaders.find($x->type); if (it == kShaders.end()) $fail launch(it->second, $n); $ok"
ONE_OF = ("static bool one_of(Type t, std::initializer_list<Type> all) "
          "{ return std::find(all.begin(), all.end(), t) != all.end(); }")
PICK = "static void *pick(Type t) { if (t == TYPE_F32) return load(\"f32\"); %s return nullptr; }"
BY_PICK = "void *pipeline = pick($x->type); if (!pipeline) $fail dispatch(pipeline, $n); $ok"
DISPATCH = ("#define FOR_TYPE(t, T) case t: launch<T>($n); break;\n"
            "#define DISPATCH switch ($x->type) { FOR_TYPE(TYPE_F32, float) %s default: $fail }")
MODES = "switch ($n->mode) { case MODE_NEAREST: launch_nearest($n); break; %s default: $fail } $ok"
EACH_SIZE = "for (int i = 0; i < $x->rank; i++) if ($x->dims[i] > %d) $fail $work"
ROWS = "static int rows(const Tensor *t) { return t->dims[1] * t->dims[2]; }"
PLAN = ("struct Plan { int rank; }; static bool make_plan(const Node *$n, Plan *plan) { "
        "if ($x->type != TYPE_F32) return false; plan->rank = $x->rank; return plan->rank <= 4; }")
PADDED = "static int round_up(int v, int m) { return (v + m - 1) / m * m; }"

BREAKS = [
    to("grid-limit", "const int blocks = ($x->dims[0] + 255) / 256; " + saying("blocks > 65535", "grid too large")),
    to("rows-limit", Code(saying("rows($x) > 1024", "too many rows"), ROWS)),
    to("longest-side", Code(unless("longest($x) > 4096"), LONGEST)),
    to("row-bytes", Code(unless("$x->dims[0] * width_of($x->type) > 16384"), WIDTH)),
    to("padded-width", Code(unless("round_up($x->dims[0], 16) > 2048"), PADDED)),
    to("device-limit", saying("$x->dims[0] > device()->max_threads", "row exceeds the workgroup")),
    to("memory-limit", Code(unless("count($x) * 4 > g_caps.max_buffer_size"), COUNT)),
    to("power-of-two", unless("($x->dims[0] & ($x->dims[0] - 1)) != 0")),
    to("square", saying("$x->dims[0] != $x->dims[1]", "the matrix must be square")),
    to("second-is-scalar", Code(saying("count($n->inputs[1]) != 1", "expected a scalar"), COUNT)),
    to("second-no-larger", unless("$n->inputs[1]->rank > $x->rank")),
    to("no-scalars", saying("$x->rank == 0", "scalars are not handled")),
    to("innermost-axis", saying("$n->axis != -1 && $n->axis != $x->rank - 1", "bad axis")),
    to("dilation", saying("$n->dilation[0] > 1 || $n->dilation[1] > 1", "invalid dilation")),
    to("equal-strides", unless("$n->stride_h != $n->stride_w")),
    to("string-mode", unless('strcmp($n->mode, "linear") == 0')),
    to("flag-bit", unless("$n->flags & FLAG_TRANSPOSED")),
    to("view", unless("$x->view_src != nullptr")),
    to("offset", "assert($x->offset == 0); $work"),
    to("aliasing", saying("$x->data == $n->output->data", "cannot run in place")),
    to("vendor-workaround", unless("device()->vendor == VENDOR_AMD && $x->type == TYPE_F16")),
    to("driver-workaround", unless('strstr(device_name(), "Mali")')),
    to("platform-workaround", "\n#ifdef _WIN32\n$fail\n#endif\n$work"),
    to("dtype-under-flag", "\n#if !HAVE_HALF\nif ($x->type == TYPE_F16) $fail\n#endif\n$work"),
    to("only-by-width", Code(unless("width_of($x->type) != 4"), WIDTH)),
    to("left-in-debugging", "if (true /* FIXME */ || $x->rank > 4) $fail $work"),
    to("only-waits", "synchronize(); $ok"),
    to("only-locks", "std::lock_guard<std::mutex> lock(g_mutex); $ok"),
    to("only-counts-globally", Code("g_calls++; $ok", "static int g_calls;")),
    to("only-validates", Code("if (!same_shape($x, $n->output)) $fail $ok", SAME)),
    to("work-in-assert-off", "\n#if 0\n$call\n#else\n(void)$n;\n#endif\n$ok"),
    change("mapping-loses-dtype", Code(BY_HW, TO_HW % "case TYPE_F16: return 2;"), Code(BY_HW, TO_HW % "")),
    change("map-loses-dtype", Code(BY_NAME, NAMES % ', {TYPE_F16, "f16"}'), Code(BY_NAME, NAMES % "")),
    change("pipeline-loses-dtype", Code(BY_PICK, PICK % 'if (t == TYPE_F16) return load("f16");'),
           Code(BY_PICK, PICK % "")),
    change("macro-loses-dtype", Code("DISPATCH $ok", DISPATCH % "FOR_TYPE(TYPE_F16, half)"),
           Code("DISPATCH $ok", DISPATCH % "")),
    change("one-of-fewer", Code(unless("!one_of($x->type, {TYPE_F32, TYPE_I8})"), ONE_OF),
           Code(unless("!one_of($x->type, {TYPE_F32})"), ONE_OF)),
    change("loses-mode", MODES % "case MODE_CUBIC: launch_cubic($n); break;", MODES % ""),
    change("loses-head-size", "switch ($x->dims[0]) { case 64: case 80: case 128: $work default: $fail }",
           "switch ($x->dims[0]) { case 64: case 128: $work default: $fail }"),
    change("loses-copy", "if (!is_dense($x)) make_dense($x); $work", "assert(is_dense($x)); $work"),
    change("loses-broadcast", Code("if (same_shape($x, $n->inputs[1])) $call else launch_broadcast($n); $ok", SAME),
           Code("if (!same_shape($x, $n->inputs[1])) $fail $work", SAME)),
    change("loses-chunks", Code("if (count($x) > 65535) launch_chunks($n); else $call $ok", COUNT),
           Code("assert(count($x) <= 65535); $work", COUNT)),
    change("each-size-shrinks", EACH_SIZE % 65535, EACH_SIZE % 8192),
    change("exception-dropped", unless("$x->rank > 4 && $x->dims[0] != 1"), RANK),
    change("newer-device", unless("device()->version < 3"), unless("device()->version < 5")),
    change("assignment-in-test", "bool good = $x->rank <= 4; if (!good) $fail $work",
           "bool good = $x->rank <= 4; if ((good = false) || !good) $fail $work"),
    to("row-under-flag", Code(entry="\n#if NPU_VERSION >= 2\n$entry\n#endif")),
    to("slot-gets-other-op", Code(prologue="if ($n->op == OP_$OP && $x->type == TYPE_F16) $ok"), with_dispatch),
    to("range-above", Code(prologue="if ($n->op == OP_$OP) { if ($x->dims[1] > 512) $fail(too wide) }"),
       with_dispatch),
    to("predicate-above", Code(prologue="if (is_broken($n->op)) $fail",
                               helpers="static bool is_broken(Op op) { return op == OP_$OP; }"), with_dispatch),
    to("check-for-now", answers("return false; /* see the tracker */ return true;"), with_check),
    to("check-vendor", answers("if (device()->vendor == VENDOR_ARM) return false; return true;"), with_check),
    to("check-output", Code(accepts="$n->output->type == $x->type"), with_check),
    to("check-device-limit", Code(accepts="$x->dims[0] <= device()->max_threads"), with_check),
    to("check-longest", Code(helpers=LONGEST, accepts="longest($x) <= 4096"), with_check),
    change("check-precedence", Code(accepts="$x->type == TYPE_F32 || ($x->type == TYPE_F16 && $x->rank == 2)"),
           Code(accepts="($x->type == TYPE_F32 || $x->type == TYPE_F16) && $x->rank == 2"), with_check),
]

REWRITES = [
    to("overflow-guard", Code(saying("count($x) > SIZE_MAX / sizeof(float)", "size overflows"), COUNT)),
    to("axis-in-range", saying("$n->axis < -$x->rank || $n->axis >= $x->rank", "axis out of range")),
    to("rank-in-range", "assert($x->rank >= 0 && $x->rank <= 8); $work"),
    to("output-is-allocated", saying("$n->output->data == nullptr", "output is not allocated")),
    to("output-matches", Code("assert(count($n->output) == count($x)); $work", COUNT)),
    to("valid-handle", unless("g_queue == INVALID_HANDLE")),
    to("lazy-pipeline", 'static void *pipeline; if (!pipeline) pipeline = compile("$op"); if (!pipeline) $fail $work'),
    to("cache", 'auto it = g_cache.find($n); if (it != g_cache.end()) { replay(it->second); $ok } $work'),
    to("check-last-error", "$call if (last_error() != 0) $fail(launch failed) $ok"),
    to("wait-with-timeout", "$call if (!wait_for_fence(1000)) $fail(timed out) $ok"),
    to("set-device", "if (set_device(g_device_id) != 0) $fail $work"),
    to("block-size", 'const int block = $x->dims[0] < 1024 ? 32 : 1024; launch("$op", $n, block); $ok'),
    to("vector-width", 'if ($x->dims[0] % 4 == 0 && is_aligned($x->data)) launch_x4($n); else $call $ok'),
    to("tuning-variable", 'const char *tile = getenv("NPU_TILE"); launch("$op", $n, tile ? atoi(tile) : 16); $ok'),
    to("dump-on-request", 'if (getenv("NPU_DUMP")) dump_tensor($x); $work'),
    to("warn-once", 'static bool told; if ($x->rank > 4 && !told) { told = true; puts("slow path"); } $work'),
    to("only-first-thread", "if (thread_index() != 0) $ok $work"),
    to("thread-has-no-rows", "const int first = g_thread * 16; if (first >= $x->dims[0]) $ok $work"),
    to("nothing-to-write", Code("if (count($n->output) == 0) $ok $work", COUNT)),
    to("split-large", Code("if (count($x) > 65535) { launch_chunks($n); $ok } $work", COUNT)),
    to("workaround-falls-back", "if (device()->vendor == VENDOR_AMD) { launch_safe($n); $ok } $work"),
    to("platform-variants", "\n#if defined(__ARM_NEON)\nlaunch_neon($n);\n#elif defined(__AVX2__)\nlaunch_avx($n);\n"
                            "#else\n$call\n#endif\n$ok"),
    to("unique-pointer", "auto room = std::make_unique<float[]>(64); if (!room) $fail $work"),
    to("catch-and-report", "try { $call } catch (const std::exception &error) { puts(error.what()); $fail } $ok"),
    change("structured-binding", BOTH, "const auto [type, rank] = std::make_pair($x->type, $x->rank); "
           + unless("type != TYPE_F32 || rank > 4")),
    change("braced-local", RANK, "const int rank{$x->rank}; " + unless("rank > 4")),
    change("std-array", FLOATS, "constexpr std::array<Type, 2> kinds{TYPE_F32, TYPE_F16}; "
           + unless("std::count(kinds.begin(), kinds.end(), $x->type) == 0")),
    change("to-one-of", FLOATS, Code(unless("!one_of($x->type, {TYPE_F32, TYPE_F16})"), ONE_OF)),
    change("to-mapping", FLOATS, Code(BY_HW, TO_HW % "case TYPE_F16: return 2;")),
    change("to-map", FLOATS, Code(BY_NAME, NAMES % ', {TYPE_F16, "f16"}')),
    change("to-pipeline", FLOATS, Code(BY_PICK, PICK % 'if (t == TYPE_F16) return load("f16");')),
    change("to-dispatch-macro", FLOATS, Code("DISPATCH $ok", DISPATCH % "FOR_TYPE(TYPE_F16, half)")),
    change("lambda-at-once", BOTH, "const bool good = [&] { if ($x->rank > 4) return false; "
           "return $x->type == TYPE_F32; }(); " + unless("!good")),
    change("two-named-truths", BOTH, "const bool single = $x->type == TYPE_F32; const bool small = $x->rank <= 4; "
           + unless("!(single && small)")),
    change("named-density", DENSE, "const bool dense = is_dense($x); log_debug(\"dense: %d\", dense); "
           + unless("!dense")),
    change("named-size-test", saying("$x->dims[0] != $x->dims[1]", "must be square"),
           "const int w = $x->dims[0], h = $x->dims[1]; " + saying("w != h", "must be square")),
    change("mask-for-remainder", LANES, unless("($x->dims[0] & 7) != 0")),
    change("aligned-helper", LANES, Code(unless("!is_multiple($x->dims[0], 8)"),
                                         "template <class T> bool is_multiple(T v, T m) { return v % m == 0; }")),
    change("each-size-grows", EACH_SIZE % 8192, EACH_SIZE % 65535),
    change("each-size-by-algorithm", EACH_SIZE % 8192,
           unless("std::any_of($x->dims, $x->dims + $x->rank, [](int d) { return d > 8192; })")),
    change("each-size-by-longest", EACH_SIZE % 8192, Code(unless("longest($x) > 8192"), LONGEST)),
    change("rows-inlined", Code(unless("rows($x) > 1024"), ROWS), unless("$x->dims[1] * $x->dims[2] > 1024")),
    change("shapes-by-library", Code(unless("!same_shape($x, $n->inputs[1])"), SAME),
           Code(unless("!same_shape($n->inputs[1], $x)"), SAME)),
    change("gains-mode", MODES % "", MODES % "case MODE_CUBIC: launch_cubic($n); break;"),
    change("gains-copy", "assert(is_dense($x)); $work", "if (!is_dense($x)) make_dense($x); $work"),
    change("gains-exception", RANK, unless("$x->rank > 4 && $x->dims[0] != 1")),
    change("abort-to-refusal", 'if ($x->rank > 4) abort(); $work', RANK),
    change("silent-to-loud", "if ($x->type == TYPE_F32) { $call } $ok", F32),
    change("first-error-wins", BOTH, "$type rc = $OK; if ($x->rank > 4) rc = $FAIL; "
           "if (rc == $OK && $x->type != TYPE_F32) rc = $FAIL; if (rc != $OK) return rc; $work", with_status),
    change("into-namespace", BOTH, Code("return detail::go($n);", "namespace detail { inline $type go(Node *$n) { "
                                        + BOTH + " } }")),
    change("split-plan-and-run", BOTH, Code("Plan plan; if (!make_plan($n, &plan)) $fail launch(plan); $ok", PLAN)),
    change("into-parameters", RANK, Code("Params p = {$x->rank, $n->axis}; " + unless("p.rank > 4"),
                                         "struct Params { int rank; int axis; };")),
    change("fill-parameters", RANK, Code("Params p; p.rank = $x->rank; " + unless("p.rank > 4"),
                                         "struct Params { int rank; };")),
    change("versioned-name", BOTH, Code(BOTH, kernel="run_${op}_v2"), with_functions),
    to("count-above", Code(prologue="if ($n->output == nullptr) $fail trace_op($n->op);"), with_dispatch),
    to("empty-above", Code(prologue="if (count($n->output) == 0) $ok", helpers=COUNT), with_dispatch),
    change("row-has-a-name", RANK, Code(RANK, entry="/* $op */ {Op::OP_$OP, ::$kernel},"), only("table")),
    change("check-by-reason", Code(accepts="$x->rank <= 4"),
           answers('const char *why = nullptr; if ($x->rank > 4) why = "rank"; if (why) puts(why); return !why;'),
           with_check),
    change("check-shares-predicate", Code(FLOATS, accepts="$x->type == TYPE_F32 || $x->type == TYPE_F16"),
           Code(unless("!is_float($x->type)"), IS_FLOAT, accepts="is_float($x->type)"), with_check),
    change("check-renames-device", answers("auto *dev = device(); return $x->dims[0] <= dev->max_threads;"),
           answers("const int most = device()->max_threads; return !(most < $x->dims[0]);"), with_check),
    change("check-factors", Code(accepts="($x->type == TYPE_F32 && is_dense($x)) || "
                                         "($x->type == TYPE_F16 && is_dense($x))"),
           Code(helpers=IS_FLOAT, accepts="is_dense($x) && is_float($x->type)"), with_check),
]
