"""Rust: patches as they come in review."""

from toy_backends import Code

from ways import change, to
from ways.in_rust import BOTH, F32, FLOATS, RANK, unless

NAMED = 'let name = match $x.dtype { DType::F32 => "f32", %s _ => { $fail } }; device::launch(name, $n)?; $OK'
CODE = "pub fn code_of(t: DType) -> Option<u32> { match t { DType::F32 => Some(1), %s _ => None } }"
BY_CODE = "let code = code_of($x.dtype).ok_or(Error::Unsupported)?; $work"
PAIRS = "match ($x.dtype, $n.inputs[1].dtype) { (DType::F32, DType::F32) %s => { $work } _ => $FAIL }"
KINDS = "pub const KINDS: &[DType] = &[DType::F32%s];"
LISTED = unless("!KINDS.iter().any(|k| *k == $x.dtype)")
HALF = "DType::F16 => Some(2),"

BREAKS = [
    change("name-loses-dtype", NAMED % 'DType::F16 => "f16",', NAMED % ""),
    change("option-loses-dtype", Code(BY_CODE, CODE % HALF), Code(BY_CODE, CODE % "")),
    change("loses-pair", PAIRS % "| (DType::F16, DType::F32)", PAIRS % ""),
    change("slice-loses-dtype", Code(LISTED, KINDS % ", DType::F16"), Code(LISTED, KINDS % "")),
    change("range-shrinks", unless("!matches!($x.shape.len(), 1..=4)"), unless("!matches!($x.shape.len(), 2..=4)")),
    to("assert-eq", 'assert_eq!($x.shape[0], 1, "batch must be 1"); $work'),
    to("assert-ne", "assert_ne!($x.dtype, DType::I8); $work"),
    to("last-size", unless("$x.shape.last().unwrap() % 32 != 0")),
    to("multiple-of", unless("!$x.shape[0].is_multiple_of(4)")),
    to("largest-side", unless("*$x.shape.iter().max().unwrap() > 4096")),
    to("folded-count", unless("$x.shape.iter().fold(1, |a, b| a * b) > 65536")),
    to("option-is-set", unless("$n.bias.is_some()")),
    to("option-matches", "if let Some(_) = $n.mask { $fail } $work"),
    to("start-offset", unless("$x.layout.start_offset() != 0", "$fail(offset must be zero)")),
    to("match-guard", "match $x.shape.len() { r if r <= 3 => { $work } _ => $FAIL }"),
    to("target", unless('cfg!(target_arch = "wasm32")')),
    to("lazy-iterator", 'let _todo = $n.inputs.iter().map(|t| device::launch("$op", t)); $OK'),
    to("closure-not-called", "let _go = || -> $type { $work }; $OK"),
]

REWRITES = [
    change("to-name", FLOATS, NAMED % 'DType::F16 => "f16",'),
    change("to-option", FLOATS, Code(BY_CODE, CODE % HALF)),
    change("to-is-none", FLOATS, Code(unless("code_of($x.dtype).is_none()"), CODE % HALF)),
    change("to-slice", FLOATS, Code(LISTED, KINDS % ", DType::F16")),
    change("gains-pair", PAIRS % "", PAIRS % "| (DType::F16, DType::F32)"),
    change("to-tuple-match", BOTH, "match ($x.dtype, $x.shape.len()) { (DType::F32, 0..=4) => { $work } _ => $FAIL }"),
    change("to-let-else", F32, "let DType::F32 = $x.dtype else { $fail }; $work"),
    change("to-assert-eq", F32, "assert_eq!($x.dtype, DType::F32); $work"),
    change("to-then-some", RANK, "($x.shape.len() <= 4).then_some(()).ok_or(Error::Unsupported)?; $work"),
    change("as-slice", RANK, "let dims = $x.shape.as_slice(); " + unless("dims.len() > 4")),
    change("by-get", RANK, "let x = $n.inputs.get(0).ok_or(Error::Missing)?; " + unless("x.shape.len() > 4")),
    change("cast", RANK, unless("$x.shape.len() as u32 > 4u32")),
    change("clippy-multiple", unless("$x.shape[0] % 4 != 0"), unless("!$x.shape[0].is_multiple_of(4)")),
    change("any-to-all", unless("$x.shape.iter().any(|&d| d > 1024)"), unless("!$x.shape.iter().all(|&d| d <= 1024)")),
    to("lock", "let _guard = DEVICE.lock().map_err(|_| Error::Poisoned)?; $work"),
    to("debug-assert", "debug_assert!(!$n.inputs.is_empty()); $work"),
    to("checked-size", "let bytes = $x.shape[0].checked_mul(4).ok_or(Error::Overflow)?; $work"),
    to("for-each", 'for t in &$n.inputs { device::upload(t)?; } $work'),
    to("try-for-each", '$n.inputs.iter().try_for_each(|t| device::launch("$op", t))'),
    to("two-builds", '#[cfg(feature = "simd")]\n{ device::launch_simd($n)?; }\n'
                     '#[cfg(not(feature = "simd"))]\n{ $call }\n$OK'),
]
