// Some names end in Forward, and the catalogue knows few of them.
#define SPECIALISE(name) template <> std::unique_ptr<name> Handle::make() { return std::make_unique<name##Impl>(this); }
SPECIALISE(SoftmaxForward)
SPECIALISE(ConcatForward)
SPECIALISE(SoftmaxBackward)
SPECIALISE(Swirl)
SPECIALISE(Twirl)
