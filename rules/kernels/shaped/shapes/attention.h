// q is [batch][heads][queries][depth], k is [batch][key_heads][keys][depth], v is
// [batch][key_heads][keys][value_depth], and y is [batch][heads][queries][value_depth]. Each key head serves
// heads / key_heads neighbouring heads. `mask` is [queries][keys], or null; it is added to the scaled scores,
// and -inf hides a key. If `causal`, query i sees the keys up to i.
struct opcov_attention {
    size_t batch, heads, key_heads, queries, keys, depth, value_depth;
    float scale;
    int causal;
};
