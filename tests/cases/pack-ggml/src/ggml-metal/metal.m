@implementation Queue
- (void)commit:(id<MTLBuffer>)buffer { [self push:buffer]; }
@end

static bool metal_device_supports_op(struct device *dev, const struct ggml_tensor *op) {
    bool supported = false;
    switch (op->op) {
    case GGML_OP_ADD: supported = true; break;
    case GGML_OP_POOL_2D: supported = [dev->gpu supportsFamily:7]; break;
    default: break;
    }
    return supported;
}

const struct ggml_backend_device_i metal_device = {metal_device_supports_op};
