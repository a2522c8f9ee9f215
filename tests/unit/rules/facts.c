#include "front/sources.h"
#include "rules/walk.h"
#include "support/run.h"

// One "kind name in context" on each line.
static char *facts_of(const char *text) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    g_autoptr(GArray) found =
        facts_find(sources_unit(sources, sources_add_text(sources, "ops.cc", text)), NULL, NULL);
    GString *facts = g_string_new("\n");
    for (guint i = 0; i < found->len; i++) {
        const Fact *fact = &g_array_index(found, Fact, i);
        g_string_append_printf(facts, "%u %s %s%s%s\n", fact->at->line, FACT_KIND_NAMES[fact->kind],
                               fact->name, *fact->context ? " in " : "", fact->context);
    }
    return g_string_free(facts, FALSE);
}

Test(facts, each_kind_has_its_name_place_and_line) {
    static const char *const EXAMPLES[][2] = {
        {"namespace a { namespace f32 {\nint relu(int x) { return x; } } }", "\n2 function f32::relu\n"},
        {"void Gen::visit(const ir::op::Add &node) {}", "\n1 parameter op::Add in Gen::visit\n"},
        {"class Relu final : public ns::Layer {};", "\n1 class Relu in Layer\n"},
        {"void f() { switch (op) {\ncase Op::kAbs: g(); } }", "\n2 case Op::kAbs in f\n"},
        {"void f() { if (!strcmp(op, \"Abs\")) g(); }", "\n1 case Abs in f\n"},
        {"void f() { if (auto *abs = dyn_cast<AbsOp>(op)) g(); }", "\n1 case AbsOp in f\n"},
        {"int f() { if (op != OP_ABS) return -1; return g(); }", "\n1 case OP_ABS in f\n"},
        {"void f() { this->kernels[\"Abs\"] = new Abs(); }", "\n1 entry Abs in kernels\n"},
        {"void f() { g();\ndo_abs: g(); }", "\n2 label do_abs in f\n"},
        {"REGISTER(Creator, OP_ABS);", "\n1 argument OP_ABS in REGISTER\n"},
        {"Registrar<Maker<Abs>> abs(Op_Abs);", "\n1 argument Op_Abs in Registrar\n"},
        {"template <> void lower<Abs>() {}", "\n1 template Abs in lower\n"},
        {"Fn table[] = {[OP_ABS] = run_abs};", "\n1 entry OP_ABS in table\n"},
        {"typedef enum { OP_ABS = 1 } Op;", "\n1 enumerator OP_ABS in Op\n"},
        {"void f() { add_abs(graph); }", "\n1 call add_abs in f\n"},
        {"void f() { kernel.name = \"Abs\"; }", "\n1 string Abs in name\n"},
        {"#define K(x) void run_##x() {}\nK(abs)", "\n2 function run_abs\n"},
        {"auto s = R\"x(\n)\" })x\"; int n = 1'000;\nvoid f() {}", "\n3 function f\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EXAMPLES); i++) {
        g_autofree char *facts = facts_of(EXAMPLES[i][0]);
        assert_contains(facts, EXAMPLES[i][1]);
    }
}

Test(facts, comments_strings_and_dead_branches_have_none) {
    g_autofree char *facts =
        facts_of("// void hidden() {}\\\n void hidden() {}\n"
                 "/* void hidden() {} */\n"
                 "const char *s = \"void hidden() {}\";\n"
                 "#if 0\nvoid hidden() {}\n#elif 1\nvoid shown() {}\n#else\nvoid hidden() {}\n#endif\n");
    assert_lacks(facts, "hidden");
    assert_contains(facts, "\n8 function shown\n");
}

Test(facts, a_comparison_that_only_leaves_an_op_out_is_no_case) {
    g_autofree char *facts = facts_of("void f() { if (op != OP_ABS) g(); if (strcmp(op, \"Neg\")) g(); }");
    assert_lacks(facts, " case ");
}
