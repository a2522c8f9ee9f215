// Each registration says at its end which device it is for. The scan leaves the DSP out.
REGISTER_KERNEL("Relu").Make(relu).On(Device::kCpu);
REGISTER_KERNEL("Relu").Make(launch_relu).On(Device::kOpenCL);
REGISTER_KERNEL("Tanh").Make(tanh_loop).On(Device::kCpu);
REGISTER_KERNEL("Tanh").Make(launch_tanh).On(Device::kOpenCL);
REGISTER_KERNEL("Softmax").Make(softmax).On(Device::kCpu);
REGISTER_KERNEL("Gather").Make(launch_gather).On(Device::kOpenCL);
REGISTER_KERNEL("Reshape").Make(reshape).On(Device::kAny);
REGISTER_KERNEL("Conv").Make(offload_conv).On(Device::kDsp);
