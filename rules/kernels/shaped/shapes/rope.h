// x and y are [tokens][heads][length], and y may equal x. `cosines` and `sines` are [tokens][pairs].
// Pair i is the features i and pairs + i, or if `interleaved` 2i and 2i + 1. Later features are copied.
struct opcov_rope {
    size_t tokens, heads, length, pairs;
    int interleaved;
};
