mod pooling;

pub fn register_all(registry: &mut Registry) {
    registry.insert("Relu", |node| Ok(Box::new(Relu::from(node))));
    registry.insert("Tanh", |_| unimplemented!("tanh"));
    registry.insert("MaxPool", pooling::max_pool);
    register_op!(Sigmoid);
}

fn defaults(options: &mut Options) {
    options.insert("pad", 0);
}
