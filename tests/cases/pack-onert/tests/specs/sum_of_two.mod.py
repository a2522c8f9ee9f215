model = Model().Operation("ADD", first, second, 0).To(total)
