// x is [batch][length][channels], and y is [batch][out_length][out_channels]. A bias is [out_channels], or
// null. Tap i of output r reads input r * stride + i * dilation - pad_before. Taps outside x are left out.
// conv1d: weights is [out_channels][kernel][channels / groups].
// depthwise_conv1d: weights is [kernel][out_channels], and each input channel feeds out_channels / channels
// neighbouring outputs.
struct opcov_sequence {
    size_t batch, length, channels;
    size_t out_length, out_channels;
    size_t kernel, stride, dilation, pad_before;
    size_t groups; // of conv1d; it divides both numbers of channels, and 0 means 1
};
