impl Storage for GpuStorage {
    #[cfg(feature = "blas")]
    fn matmul(&self, other: &Self) -> Result<Self> {
        self.queue.launch("blas_gemm", other)
    }

    #[cfg(not(feature = "blas"))]
    fn matmul(&self, other: &Self) -> Result<Self> {
        self.queue.launch("own_gemm", other)
    }

    fn conv2d(&self, _: &Self) -> Result<Self> {
        unimplemented!()
    }

    fn gather(&self, indices: &Self) -> Result<Self> {
        let kernel = match self.dtype {
            DType::F16 => "gather_half",
            DType::F32 => "gather_float",
            other => crate::bail!("gather of {other:?} is not supported"),
        };
        self.queue.launch(kernel, indices)
    }

    fn softmax(&self) -> Result<Self> {
        self.queue.launch("softmax", self)
    }

    fn unary<U: Unary>(&self) -> Result<Self> {
        let kernel = match (U::KERNEL, self.dtype) {
            ("uabs", DType::F16 | DType::F32) => shaders::ABS,
            ("ucos", DType::F32) => shaders::COS,
            ("uexp", DType::F32) => shaders::EXP,
            ("ulog", DType::F32) => shaders::LOG,
            ("usin", DType::F16) => shaders::SIN_HALF,
            ("usin", DType::F32) => shaders::SIN,
            (name, dtype) => crate::bail!("{name} of {dtype:?} is not implemented"),
        };
        self.queue.launch(kernel, self)
    }
}
