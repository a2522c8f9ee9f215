impl Storage for CpuStorage {
    fn matmul(&self, other: &Self) -> Result<Self> {
        Ok(blas::gemm(self, other))
    }

    fn conv2d(&self, weights: &Self) -> Result<Self> {
        self.im2col()?.matmul(weights)
    }

    fn gather(&self, indices: &Self) -> Result<Self> {
        Gather(indices).map(self)
    }

    fn softmax(&self) -> Result<Self> {
        Softmax.map(self)
    }

    fn reduce(&self, op: ReduceOp) -> Result<Self> {
        match op {
            ReduceOp::ArgMax => self.scan_up(),
            ReduceOp::ArgMin => self.scan_down(),
        }
    }
}
