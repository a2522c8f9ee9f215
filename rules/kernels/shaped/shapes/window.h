// x is [batch][height][width][channels], and y is [batch][out_height][out_width][out_channels].
// Tap i of output row r reads input row r * stride_height + i * dilation_height - pad_top, and columns
// likewise. Taps outside x are left out, so the output's size implies the padding below and on the right.
// conv2d: weights is [out_channels][kernel_height][kernel_width][channels].
// depthwise_conv2d: weights is [kernel_height][kernel_width][out_channels], and each input channel feeds
// out_channels / channels neighbouring outputs. A bias is [out_channels], or null.
// grouped_conv2d: weights is [out_channels][kernel_height][kernel_width][channels / groups].
// conv_transpose2d: weights likewise, and tap i of input row r adds to output row
// r * stride_height + i * dilation_height - pad_top.
// Pooling: out_channels equals channels.
struct opcov_window {
    size_t batch, height, width, channels;
    size_t out_height, out_width, out_channels;
    size_t kernel_height, kernel_width;
    size_t stride_height, stride_width;
    size_t dilation_height, dilation_width;
    size_t pad_top, pad_left;
    int count_padding; // whether a mean divides by all taps, or only by those inside x
    // How far the last window reaches past the padding, where the output's size was rounded up. A mean never
    // counts those taps.
    size_t overhang_height, overhang_width;
    size_t
        groups; // of grouped_conv2d and conv_transpose2d; it divides both numbers of channels, and 0 means 1
};
