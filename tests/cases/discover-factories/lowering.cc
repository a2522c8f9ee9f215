void MakeActivationLowering(const char *type, Table &table) { table.put(type, new ActivationLowering()); }
void MakeConvLowering(const char *type, Table &table) { table.put(type, new ConvLowering()); }
void MakeGatherLowering(const char *type, Table &table) { table.put(type, new GatherLowering()); }
void MakeSoftmaxLowering(const char *type, Table &table) { table.put(type, new SoftmaxLowering()); }

void fill(Table &table) {
    MakeActivationLowering("Relu", table);
    MakeActivationLowering("Tanh", table);
    MakeConvLowering("Conv", table);
    MakeGatherLowering("Gather", table);
    MakeSoftmaxLowering("Softmax", table);
    MakeVendorLowering("Swirl", table);
}
