#define DEFINE_BUILTIN_OP_IMPORTER(op) \
    Outputs import##op(Context *ctx, const Node &node); \
    static const bool op##_known = remember(#op, import##op); \
    Outputs import##op(Context *ctx, const Node &node)

DEFINE_BUILTIN_OP_IMPORTER(Abs) { return unary(ctx, node, kABS); }
DEFINE_BUILTIN_OP_IMPORTER(Max) { return elementwise(ctx, node, kMAX); }
DEFINE_BUILTIN_OP_IMPORTER(FallbackPluginImporter) { return plugin(ctx, node); }
