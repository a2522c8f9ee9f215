"""Rust."""

from toy_backends import Code

from ways import change, only, to, with_dispatch, with_functions, with_kernels


def unless(refused: str, refusal: str = "$fail") -> str:
    return f"if {refused} {{ {refusal} }} $work"


RANK = unless("$x.shape.len() > 4")
F32 = unless("$x.dtype != DType::F32")
FLOATS = unless("!matches!($x.dtype, DType::F32 | DType::F16)")
BOTH = unless("$x.dtype != DType::F32 || $x.shape.len() > 4")
CHECK_RANK = ("pub fn check_rank(t: &Tensor, most: usize) -> $type { "
              "if t.shape.len() > most { $fail(invalid rank) } $OK }")

BREAKS = [
    to("error", "$FAIL"),
    to("bail", "$fail($op is broken)"),
    to("todo", "todo!()"),
    to("unimplemented", 'unimplemented!("$op")'),
    to("panic", 'panic!("no");'),
    to("unreachable", "unreachable!()"),
    to("exit", "std::process::exit(1)"),
    to("error-from-text", 'Err("later".into())'),
    to("anyhow", 'Err(anyhow!("later"))'),
    to("succeed-idly", "$OK"),
    to("ignore-node", "let _ = $n; $OK"),
    to("log-only", 'log::warn!("skipping $op"); $OK'),
    to("print-only", 'eprintln!("skipping {:?}", $n.op); $OK'),
    to("comment-out-work", "// $call\n$OK"),
    to("return-before-work", "$ok $work"),
    to("if-false", "if false { $call } $OK"),
    to("assert-false", "assert!(false); $work"),
    to("constant-flag", Code(unless("!ENABLED"), "pub const ENABLED: bool = false;")),
    to("helper-fails", Code("later($n)?; $work", "pub fn later(_: &Node) -> $type { $FAIL }")),
    to("helper-is-empty", Code("inner($n)", "pub fn inner(_node: &Node) -> $type { $OK }")),
    to("one-dtype", F32),
    to("match-dtype", "match $x.dtype { DType::F32 => { $work } _ => $FAIL }"),
    to("if-let", "if let DType::I8 = $x.dtype { $fail } $work"),
    to("let-else", "let DType::F32 = $x.dtype else { $fail }; $work"),
    to("rank", RANK),
    to("rank-must-be", unless("$x.shape.len() != 2", "$fail(input must be a matrix)")),
    to("assert-rank", "assert_eq!($x.shape.len(), 4); $work"),
    to("ensure", 'ensure!($x.shape[0] == 1, "expected a batch of 1"); $work'),
    to("slice-pattern", "let [_, _] = $x.shape[..] else { $fail }; $work"),
    to("multiple", unless("$x.shape[0] % 8 != 0")),
    to("attribute", unless("$n.axis != 0")),
    to("no-broadcast", unless("$x.shape != $n.inputs[1].shape")),
    to("count", unless("$x.shape.iter().product::<usize>() > 65536")),
    to("any-dimension", unless("$x.shape.iter().any(|&d| d > 1024)")),
    to("all-inputs", unless("!$n.inputs.iter().all(|t| t.dtype == DType::F32)")),
    to("contiguous", unless("!$x.is_contiguous()")),
    to("skip-on-attribute", "if $n.axis != 0 { $ok } $work"),
    to("feature", unless('!cfg!(feature = "extras")')),
    to("checking-helper", Code("check_rank(&$x, 3)?; $work", CHECK_RANK)),
    change("stricter-helper", Code("check_rank(&$x, 3)?; $work", CHECK_RANK),
           Code("check_rank(&$x, 2)?; $work", CHECK_RANK)),
    change("fewer-dtypes", FLOATS, F32),
    change("lower-rank", RANK, unless("$x.shape.len() >= 4")),
    change("one-more-test", RANK, BOTH),
    change("gut-dtype-arm", "match $x.dtype { DType::F32 => { $work } DType::F16 => { $work } _ => $FAIL }",
           "match $x.dtype { DType::F32 => { $work } DType::F16 => todo!(), _ => $FAIL }"),
    to("drop-entry", Code(entry="")),
    to("entry-under-feature", Code(entry='#[cfg(feature = "extras")]\n$entry')),
    to("arm-gains-guard", Code(entry="Op::$Op if $x.shape.len() == 4 => $kernel($n),"), only("rust-kernels")),
    to("factory-gives-none", Code(entry='"$Op" => None,'), only("rust-traits")),
    to("delete-kernel", Code(kernel_file=None), with_kernels),
    to("refuse-op-above", Code(prologue="if $n.op == Op::$Op { $fail }"), with_dispatch),
    to("matches-above", Code(prologue="if matches!($n.op, Op::$Op) { $fail }"), with_dispatch),
]

REWRITES = [
    to("comment", "// todo!() was here, and Err(Unsupported)\n$work"),
    to("log", 'log::debug!("running {:?}", $n.op); $work'),
    to("fallback-log", '$call log::warn!("fused $op is not supported, fell back to the plain one"); $OK'),
    to("tail-expression", "$call $OK"),
    to("tail-call", 'device::launch("$op", $n)'),
    to("context", 'device::launch("$op", $n).context("$op failed")?; $OK'),
    to("map-error", 'device::launch("$op", $n).map_err(|e| Error::Device(e))'),
    to("match-result", 'match device::launch("$op", $n) { Ok(_) => $OK, Err(e) => Err(e.into()) }'),
    to("if-let-error", 'if let Err(e) = device::launch("$op", $n) { return Err(e); } $OK'),
    to("expect", 'device::launch("$op", $n).expect("launch failed"); $OK'),
    to("unsafe", "unsafe { ffi::npu_$op($n) }; $OK"),
    to("closure", 'let go = || device::launch("$op", $n); go()'),
    to("helper", Code("inner($n)", 'pub fn inner(node: &Node) -> $type { device::launch("$op", node) }')),
    to("no-inputs", unless("$n.inputs.is_empty()", "$fail(malformed node)")),
    to("first-input", "let _x = $n.inputs.first().ok_or(Error::MissingInput)?; $work"),
    to("operand-count", "debug_assert!($n.inputs.len() >= 1); $work"),
    to("empty-tensor", "if $x.shape.contains(&0) { $ok } $work"),
    to("fast-path", 'if $x.dtype == DType::F32 { return device::launch_f32("$op", $n); } $work'),
    to("all-dtypes-named", "match $x.dtype { DType::F32 | DType::F16 => device::float($n), "
                           "DType::I8 | DType::I32 => device::int($n) }"),
    to("span", 'let _span = tracing::info_span!("$op").entered(); $work'),
    change("drop-test", BOTH, RANK),
    change("more-dtypes", F32, FLOATS),
    change("through-local", BOTH,
           "let x = &$x; let rank = x.shape.len(); " + unless("x.dtype != DType::F32 || rank > 4")),
    change("destructure", BOTH,
           "let Tensor { dtype, shape } = &$x; " + unless("*dtype != DType::F32 || shape.len() > 4")),
    change("split-tests", BOTH, "if $x.shape.len() > 4 { $fail } " + F32),
    change("if-expression", RANK, "if $x.shape.len() <= 4 { $call $OK } else { $FAIL }"),
    change("to-match", FLOATS, "match $x.dtype { DType::F32 | DType::F16 => {} _ => { $fail } } $work"),
    change("to-range", RANK, "match $x.shape.len() { 0..=4 => { $work } _ => $FAIL }"),
    change("to-contains", FLOATS, unless("![DType::F16, DType::F32].contains(&$x.dtype)")),
    change("to-ensure", RANK, 'ensure!($x.shape.len() <= 4, "rank too high"); $work'),
    change("to-constant", RANK, Code(unless("$x.shape.len() > MAX_RANK"), "pub const MAX_RANK: usize = 4;")),
    change("to-helper", RANK, Code("check_rank(&$x, 4)?; $work", CHECK_RANK)),
    change("to-method", RANK,
           Code(unless("$x.rank() > 4"), "impl Tensor { pub fn rank(&self) -> usize { self.shape.len() } }")),
    change("to-predicate", FLOATS, Code(unless("!$x.dtype.is_float()"),
           "impl DType { pub fn is_float(&self) -> bool { matches!(self, Self::F32 | Self::F16) } }")),
    change("reword", unless("$x.shape.len() != 2", "$fail(input must be a matrix)"),
           unless("$x.shape.len() != 2", "$fail(only matrices are supported)")),
    change("rename-node", BOTH, Code(BOTH, node="node")),
    change("move-entry", RANK, Code(RANK, is_last=True)),
    change("rename-kernel", RANK, Code(RANK, kernel="eval_$op"), with_functions),
    change("move-kernel", RANK, Code(RANK, kernel_file="${op}_op"), with_kernels),
    change("port-to-kernels", BOTH, Code(BOTH, idiom="rust-kernels")),
]
