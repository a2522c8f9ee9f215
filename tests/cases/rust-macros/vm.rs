fn step(node: &Node, machine: &mut Machine) -> Result<()> {
    match &node.kind {
        Kind::Binary(op) => match op {
            BinaryOp::Add => machine.emit(1),
            BinaryOp::Mul => bail!("no multiplier"),
        },
        Kind::Softmax { axis } => machine.emit_along(2, axis),
        Kind::Conv(window) => machine.slide(window),
        Kind::Gather => machine.emit(3),
    }
}
