// Compiles with no header, so that libclang can be asked for the same facts.
#define ALL_OPS(X) X(Abs) X(Exp) X(Tanh) X(Log)
#define ENUMERATOR(name) OP_##name,
#define JOIN(a, b) a##b
#define KERNEL(name) static void JOIN(run_, name)(float *x, int n)
#define CORES 2

enum Op { ALL_OPS(ENUMERATOR) OP_Add = 1 << 4, OP_Sub };
enum class Layout : char { Plain, Packed };

template <typename T, int N = (3 > 2)> struct Tile { T lanes[N]; };
template <typename T> T twice(T x) { return x + x; }
extern "C" { void submit(float *x, int n); }

KERNEL(Abs) { submit(x, n); }
KERNEL(Exp) { submit(x, twice(n)); }
#if CORES > 1 && !defined(CORES)
KERNEL(Log) { submit(x, n); }
#elif CORES == 2
KERNEL(Tanh) { submit(x, n); }
#endif

namespace npu::v2 {
class Engine {
  public:
    explicit Engine(int depth) : depth_{depth}, tile_() {}
    auto depth() const noexcept -> int { return depth_; }
    bool execute(Op op, Layout layout, float *x);

  private:
    int depth_ = 0;
    Tile<Tile<float>> tile_;
};

bool Engine::execute(Op op, Layout layout, float *x) {
    const char *decoy = R"(case OP_Log: })", brace = '}';
    auto halve = [&](int n) { return n > 0 ? n / 2 : depth_; };
    switch (op) {
#define DISPATCH(name) case OP_##name: run_##name(x, halve(8)); break;
        DISPATCH(Abs)
        DISPATCH(Exp)
        DISPATCH(Tanh)
    // case OP_Sub:
    case OP_Add:
        switch (layout) {
        case Layout::Packed: goto failed;
        default: submit(x, 2);
        }
        break;
    default:
        goto failed;
    }
    return true;
failed:
    return false;
}
}
