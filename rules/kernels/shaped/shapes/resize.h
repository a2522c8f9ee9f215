// Where output pixel i lies in the input, with s = size / out_size.
enum opcov_sampling {
    OPCOV_HALF_PIXEL,    // (i + 0.5) * s - 0.5
    OPCOV_ALIGN_CORNERS, // i * (size - 1) / (out_size - 1)
    OPCOV_ASYMMETRIC     // i * s
};

// x is [batch][height][width][channels], and y is [batch][out_height][out_width][channels].
struct opcov_resize {
    size_t batch, height, width, channels;
    size_t out_height, out_width;
    enum opcov_sampling sampling;
};
