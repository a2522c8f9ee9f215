// In space an image is [batch][height * block][width * block][channels]. In depth it is
// [batch][height][width][block][block][channels], or for the pixel shuffles [...][channels][block][block].
struct opcov_blocks {
    size_t batch, height, width, channels, block;
};
