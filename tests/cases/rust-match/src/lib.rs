pub fn run(node: &Node, values: &mut Values) -> Result<()> {
    let x = values.get(&node.input[0])?;
    let y = match node.op_type.as_str() {
        "Relu" => x.relu()?,
        name @ ("Add" | "Mul") => binary(name, x, values)?,
        "Pad" => match node.mode() {
            "reflect" => x.reflect()?,
            "tanh" => x.squash()?,
            other => bail!("unknown mode {other}"),
        },
        "Softmax" if x.rank() <= 2 => x.softmax()?,
        "Gelu" => todo!(),
        "Erf" => return Err(Error::Unimplemented("erf".into())),
        #[cfg(feature = "fft")]
        "DFT" => x.transform()?,
        other => bail!("unsupported op {other}"),
    };
    values.insert(node.output[0].clone(), y);
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn relu() {
        assert_eq!(input().relu(), expected());
    }

    #[test]
    #[ignore = "slow"]
    fn softmax() {
        assert_eq!(input().softmax(), expected());
    }

    fn test_add() {
        input().add(input());
    }
}
