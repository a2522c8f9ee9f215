x = Input("x", "TENSOR_FLOAT32", "{2}")
model = Model().Operation("ABS", x).To(Output("y", "TENSOR_FLOAT32", "{2}"))
