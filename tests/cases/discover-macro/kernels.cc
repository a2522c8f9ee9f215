#define REGISTER_ARM(name, type) ArmRegistrar<Creator<Arm##name##Layer>> arm_##type##_registrar(type);
#define DECLARE_ARM(name, type) class Arm##name##Layer : public Layer { Status Forward(Blobs &in, Blobs &out); }

DECLARE_ARM(Abs, LAYER_ABS);
DECLARE_ARM(Conv, LAYER_CONVOLUTION);
DECLARE_ARM(Relu, LAYER_RELU);
DECLARE_ARM(Softmax, LAYER_SOFTMAX);
DECLARE_ARM(Sigmoid, LAYER_SIGMOID);
DECLARE_ARM(Elu, LAYER_ELU);

Status ArmAbsLayer::Forward(Blobs &in, Blobs &out) { return magnitude(in, out); }
Status ArmReluLayer::Forward(Blobs &in, Blobs &out) {
    int status = launch(in, out);
    DEVICE_CHECK_FATAL(status);
    return OK;
}
Status ArmSoftmaxLayer::Forward(Blobs &in, Blobs &out) { return OK; }
Status ArmWarpLayer::Forward(Blobs &in, Blobs &out) { return warp(in, out); }
Status ArmEluLayer::Forward(Blobs &in, Blobs &out) { return curve(in, out); }

REGISTER_ARM(Abs, LAYER_ABS)
REGISTER_ARM(Relu, LAYER_RELU)
REGISTER_ARM(Softmax, LAYER_SOFTMAX)
REGISTER_ARM(Warp, LAYER_FISH_EYE_WARP)
ArmRegistrar<Creator<ArmEluLayer>> elu_registrar(LAYER_ELU);

REGISTER_ARM_LAYOUT(LAYER_ABS, PACKED)
REGISTER_ARM_LAYOUT(LAYER_RELU, PACKED)
REGISTER_ARM_LAYOUT(LAYER_CONVOLUTION, PACKED)
REGISTER_ARM_LAYOUT(LAYER_SIGMOID, PACKED)
REGISTER_ARM_LAYOUT(LAYER_SOFTMAX, PACKED)
USE_KERNEL(LAYER_TANH);
