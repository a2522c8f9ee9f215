pub fn max_pool(node: &Node) -> Result<Box<dyn Op>> {
    ensure!(node.input(0).rank() == 4, "only images are supported");
    Ok(Box::new(Pool::new(node.kernel())))
}
