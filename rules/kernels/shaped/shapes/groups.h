// x and y are [batch][pixels][channels], and y may equal x. A weight or bias is [channels], or null.
// `groups` divides `channels`; instance_norm does not read it. `eps` is above 0.
struct opcov_groups {
    size_t batch, pixels, channels, groups;
    float eps;
};
