macro_rules! binary {
    ($name:ident, $shader:expr) => {
        fn $name(&self, other: &Self) -> Result<Self> {
            self.queue.launch($shader, other)
        }
    };
}

macro_rules! to_do {
    ($($name:ident),* $(,)?) => {
        $(fn $name(&self) -> Result<Self> { unimplemented!() })*
    };
}

impl Storage for Gpu {
    binary!(add, "sum.wgsl");
    binary!(mul, "product.wgsl");
    to_do!(
        softmax,
        tanh,
    );
}
