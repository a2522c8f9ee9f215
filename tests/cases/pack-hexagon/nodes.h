#define NODE(name) DSP_##name,
enum DspNode {
#include "nodes.def"
};
