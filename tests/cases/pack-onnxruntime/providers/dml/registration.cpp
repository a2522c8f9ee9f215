const Information table[] = {
    {REG_INFO(7, Abs, floats, Graph::Supported)},
    {REG_INFO_VER(11, Clip, floats, Graph::Supported)},
};

void RegisterFourierKernel(Registry *registry) {
    Description description = {};
    description.name = "DFT";
    Attribute attribute = {};
    attribute.name = "onesided";
    description.defaults = &attribute;
    registry->add(&description, factory);
}
