#include "sample.h"

#include <criterion/criterion.h>

#define F32 "input 0 is f32"

Test(eval, work_is_seen_wherever_it_stands) {
    static const Example EXAMPLES[] = {
        {"return go(n);", "works"},
        {"go(n); break;", "works"},
        {"if (go(n) != 0) return -1; break;", "works"},
        {"if ((rc = go(n)) != 0) return rc; break;", "works"},
        {"DEVICE_CHECK(go(n)); break;", "works"},
        {"MY_ENFORCE_NOT_NULL(pool, errors::External(\"no pool\")); return go(n);", "works"},
        {"int s = go(n); MY_ENFORCE_EQ(s, DEV_SUCCESS, errors::Fatal(\"failed\")); break;", "works"},
        {"for (int i = 0; i < n->count; i++) n->y[i] = tanhf(n->x[i]); break;", "works"},
        {"asm volatile(\"tanh v0, v1\"); break;", "works"},
        {"static int k(Node *n) { int e = lib_tanh(n->x, n->y); if (e != 0) return e; return 0; } @ return k(n);",
         "works"},
        {"return [&] { return go(n); }();", "works"},
        {"int k(Node *n) { go(n); return OWN_SUCCESS; } @ if (k(n) != LIB_SUCCESS) return -1; break;",
         "works"},
        {"void b(Node *n) { go(n); bool seen = false; for (auto t : all) if (t) seen = true; if (!seen) abort(); } "
         "void a(Node *n) { b(n); } @ a(n); break;",
         "works"},
        {"void k(Node *n) { vendor::abs(n); } @ k(n); break;", "works"},
        {"void k(Node *n) { floor(n); } @ k(n); break;", "works"},
        {"#define DEFINE_LOG(k) int k(Node *n) { launch(n); return 0; }\nDEFINE_LOG(own) @ return own(n);",
         "works"},
        {"go(n); if (last_error() != 0) return -1; break;", "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

#define SPECIALISED                                                                                          \
    "template <class T> int k(Node *n) { return -1; } template <> int k<float>(Node *n) { return go(n); } "  \
    "template <> int k<int8_t>(Node *n) { abort(); } @ "

Test(eval, type_arguments_choose_the_specialisation) {
    static const Example EXAMPLES[] = {
        {SPECIALISED "return k<float>(n);", "works"},
        {SPECIALISED "return k<int8_t>(n);", "refuses"},
        {SPECIALISED "return k<double>(n);", "refuses"},
        {SPECIALISED "return k<Mapped<float>::Type>(n);", "works"},
        {"template <class T> int id() { return -1; } template <> int id<float>() { return TYPE_F32; } "
         "template <> int id<int8_t>() { return TYPE_I8; } @ if (n->type != id<float>()) return -1; return go(n);",
         F32},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, stubs_refuse_or_do_nothing) {
    static const Example EXAMPLES[] = {
        {"break;", "idle"},
        {"return 0;", "idle"},
        {"static int k(Node *n) { (void)n; return 0; } @ return k(n);", "idle"},
        {"fprintf(stderr, \"tanh\\n\"); break;", "idle"},
        {"if (0) go(n); break;", "idle"},
        {"std::abs(n->rank); break;", "idle"},
        {"for (int i = 0; i < 0; i++) go(n); break;", "idle"},
        {"", "refuses"},
        {"[[noreturn]] void give_up(int); @ give_up(1); return go(n);", "refuses"},
        {"auto made = Status(ERR_FAILED); if (LIB_UNLIKELY(made.IsError())) return -1; return go(n);",
         "refuses"},
        {"return -1;", "refuses"},
        {"go(n); return -ENOSYS;", "refuses"},
        {"rc = ERR_UNSUPPORTED; break;", "refuses"},
        {"throw std::runtime_error(\"no\");", "refuses"},
        {"assert(false); return go(n);", "refuses"},
        {"LOG(FATAL) << \"later\"; return go(n);", "refuses"},
        {"static void k(Node *n) { abort(); } @ k(n); break;", "refuses"},
        {"static Status k(Node *n) { return Status::Error(\"no\"); } @ auto s = k(n); "
         "if (MY_UNLIKELY(!s.ok())) return -1; break;",
         "refuses"},
        {"#define GIVE_UP(x) return x\n@ GIVE_UP(-1);", "refuses"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_kernel_that_is_not_in_the_tree_is_assumed) {
    static const Example EXAMPLES[] = {
        {"return hw_tanh(n);", "works | assumed hw_tanh"},
        {"go(n); return hw_tanh(n);", "works | assumed hw_tanh"},
        {"int inner(Node *n); static int k(Node *n) { return inner(n); } @ return k(n);",
         "works | assumed inner"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, every_spelling_of_a_test_gives_one_condition) {
    static const Example EXAMPLES[] = {
        {"if (n->type != TYPE_F32) return -1; return go(n);", F32},
        {"if (TYPE_F32 == n->type) return go(n); return fail(\"no\");", F32},
        {"return n->type == TYPE_F32 ? go(n) : -1;", F32},
        {"if (n->type == TYPE_F32) go(n); break;", F32},
        {"CHECK_EQ(n->inputs[0]->dtype(), kFloat32); return go(n);", F32},
        {"switch (n->type) { case TYPE_F32: return go(n); default: abort(); }", F32},
        {"{ const bool ok = n->type == TYPE_F32; if (!ok) goto no; return go(n); } no: return -1;", F32},
        {"static bool takes(Type t) { return t == TYPE_F32; } @ if (!takes(n->type)) return -1; return go(n);",
         F32},
        {"#define NEED(c) do { if (!(c)) return -1; } while (0)\n@ NEED(n->type == TYPE_F32); return go(n);",
         F32},
        {"template <class T> int k(Node *n) { return n->input(0)->template is<T>() ? go(n) : -1; } @ return k<float>(n);",
         F32},
        {"static const std::set<Type> OK = {TYPE_F32}; @ if (!OK.count(n->type)) return -1; return go(n);",
         F32},
        {"static std::vector<Type> ok() { return {TYPE_F32}; } @ for (Type t : ok()) if (t == n->type) return go(n); return -1;",
         F32},
        {"if (n->rank > 4) return -1; return go(n);", "rank <= 4"},
        {"if (5 <= n->input(0).shape().size()) return -1; return go(n);", "rank <= 4"},
        {"enum { MOST = 4 }; @ if (n->rank + 1 <= MOST + 1) return go(n); return -1;", "rank <= 4"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, conditions_name_their_operand) {
    static const Example EXAMPLES[] = {
        {"if (n->inputs[1]->type != TYPE_I32) return -1; return go(n);", "input 1 is i32"},
        {"if (n->outputs[0]->type != TYPE_F16) return -1; return go(n);", "output 0 is f16"},
        {"if (n->dims[0] % 8) return -1; return go(n);", "dimension 0 of input 0 is a multiple of 8"},
        {"if (n->stride != 1) return -1; return go(n);", "attribute stride is 1"},
        {"\n#ifdef HAS_LUT\nreturn go(n);\n#else\nreturn -1;\n#endif\n", "built with HAS_LUT"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, checks_on_pointers_results_and_models_are_no_conditions) {
    static const Example EXAMPLES[] = {
        {"if (!n->inputs[0] || n->buffer == NULL) return -1; return go(n);", "works"},
        {"if (n->dims[0] == 0) return 0; return go(n);", "works"},
        {"if (n->rank != 2) return invalid_argument(\"x must be a matrix\"); return go(n);", "works"},
        {"\n#ifdef FAST\nreturn go(n);\n#else\ngo(n); break;\n#endif\n", "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_support_check_counts_every_test) {
    static const Example EXAMPLES[] = {
        {"return true;", "works"},
        {"break;", "works"},
        {"static bool never(Node *n) { return false; } @ return never(n);", "refuses"},
        {"return n->type == TYPE_F32 && n->rank <= 4;", F32 ", rank <= 4"},
        {"return n->op == OP_ADD || n->type == TYPE_F32;", F32},
        {"return is_dense(n->inputs[0]);", "is_dense(input 0)"},
    };
    expect_answers(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, paths_start_at_the_entry) {
#define SWITCH                                                                                               \
    "switch (kind) { case OP_ADD: add(n); return 0; case OP_TANH: n->y[0] = 1; return 0; } return -1; }"
    static const Example EXAMPLES[] = {
        {"int run(Node *n) { int kind = n->op; if (n->op == OP_ADD) return -1; " SWITCH, "works"},
        {"int run(Node *n) { int kind = n->op; if (n->op == OP_TANH) return -1; " SWITCH, "refuses"},
        {"int run(Node *n) { int kind = n->op; if (n->type != TYPE_F32) return -1; " SWITCH, F32},
        {"int run(Node *n) { int kind = n->op; if (n->type == TYPE_F16) return run_half(n); " SWITCH,
         "works"},
        {"int run(Graph *g) { for (Node *node : g->nodes) if (node->op == OP_TANH) g->y[0] = 1; else if (node->op == OP_ADD) return -1; return 0; }",
         "works"},
        {"int run(Node *n) { switch (n->op) { case OP_TANH: break; default: return -1; } flush_queue(); return 0; }",
         "idle"},
    };
    expect_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_count_of_elements_and_a_generic_types_member_are_no_conditions) {
    static const Example EXAMPLES[] = {
        {"if (n->input(0)->Shape().Size() > 0) go(n); break;", "works"},
        {"template <class T> int k(Node *n) { if (T::kind != kMean) abort(); return go(n); } @ return k<Pool>(n);",
         "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

#define SQUARE "dimension 0 of input 0 == dimension 1 of input 0"

Test(eval, a_plain_refusal_counts_however_it_is_spelt) {
    static const Example EXAMPLES[] = {
        {"if (n->dims[0] != n->dims[1]) return ERR_UNSUPPORTED; return go(n);", SQUARE},
        {"if (n->dims[0] != n->dims[1]) throw Error(\"later\"); return go(n);", SQUARE},
        {"if (n->dims[0] != n->dims[1]) { puts(\"later\"); return -1; } return go(n);", SQUARE},
        {"bool bad = n->dims[0] != n->dims[1]; if (bad) return -1; return go(n);", SQUARE},
        {"bool fits(Node *n) { return n->dims[0] == n->dims[1]; } @ if (!fits(n)) return -1; return go(n);",
         SQUARE},
        {"if (n->dims[0] != n->dims[1]) throw Error(\"shapes differ\"); return go(n);", "works"},
        {"if (n->dims[0] / 8 * 8 != n->dims[0]) return -1; return go(n);",
         "dimension 0 of input 0 is a multiple of 8"},
        {"if (!n->inputs[1]->is_const) return -1; return go(n);", "input 1.is_const"},
        {"if (volume(n->inputs[0]) > 4096) return -1; return go(n);", "volume(input 0) <= 4096"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, work_for_empty_tensors_alone_is_none) {
    static const Example EXAMPLES[] = {
        {"if (n->dims[0] >= 0) return 0; return go(n);", "idle"},
        {"if (n->dims[0] == 0) return go(n); return -1;", "refuses"},
        {"if (n->dims[0] <= 0) return -1; return go(n);", "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, only_a_complaint_in_place_of_the_work_undoes_what_led_up_to_it) {
    static const Example EXAMPLES[] = {
        {"go(n); puts(\"fused tanh is not supported\"); break;", "works"},
        {"go(n); if (n->type != TYPE_F32) puts(\"not supported, so it ran as f32\"); break;", "works"},
        {"clear(n); if (n->type == TYPE_F32) go(n); else puts(\"not supported\"); break;", F32},
        {"clear(n); if (n->type != TYPE_F32) { puts(\"not supported\"); return 0; } return go(n);", F32},
        {"switch (n->type) { case TYPE_F32: go(n); default: puts(\"not supported\"); } break;", F32},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_count_of_elements_is_one_term_however_it_is_made) {
#define FEW "element_count(input 0) <= 4096"
    static const Example EXAMPLES[] = {
        {"int c = 1; for (int i = 0; i < n->rank; i++) c *= n->dims[i]; if (c > 4096) return -1; return go(n);",
         FEW},
        {"int all(Node *n) { int c = 1; for (int d : n->dims) c = d * c; return c; } @ "
         "if (all(n) > 4096) return -1; return go(n);",
         FEW},
        {"if (accumulate(n->dims.begin(), n->dims.end(), 1, multiplies<int>()) > 4096) return -1; return go(n);",
         FEW},
        {"int c = 1; for (int d : n->dims) c *= d; if (!c) return 0; return go(n);", "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_strict_run_goes_by_the_form_of_a_test_and_by_no_message) {
    static const Example EXAMPLES[] = {
        {"if (n->rank != 2) return invalid_argument(\"x must be a matrix\"); return go(n);", "rank is 2"},
        {"assert(n->dims[0] == n->dims[1]); return go(n);", SQUARE},
        {"if (n->inputs[0]->zero_point) return -1; return go(n);", "input 0.zero_point is 0"},
        {"if (!device_has_lut()) return -1; return go(n);", "device_has_lut()"},
        {"if (n->axis != 0) return 0; return go(n);", "attribute axis is 0"},
        {"static bool enabled = true; @ if (!enabled) return -1; return go(n);", "works"},
        {"if (!n->inputs[0]->weights || !is_ready() || n->num_inputs != 1) return -1; return go(n);",
         "works"},
        {"CHECK(n->stride > 0 && n->axis < n->rank) << \"invalid\"; return go(n);", "works"},
        {"assert(n->outputs[0]->dims[0] == n->inputs[0]->dims[0]); return go(n);", "works"},
    };
    expect_strict_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_limit_on_what_code_measures_counts_for_the_gate) {
    static const Example EXAMPLES[] = {
        {"int m = 0; for (int d : n->dims) m = max(m, d); if (m > 4096) return -1; return go(n);",
         "shape of input 0[each] <= 4096"},
        {"if (n->dims[0] > caps.max_threads) return -1; return go(n);",
         "dimension 0 of input 0 <= max_threads"},
        {"if (device->vendor == VENDOR_AMD) return -1; return go(n);", "vendor is not VENDOR_AMD"},
        {"if (n->rank == 0) return invalid_argument(\"x must be a vector\"); return go(n);", "rank >= 1"},
        {"if (queue == INVALID_HANDLE) return STATUS_UNSUPPORTED; return go(n);", "works"},
        {"assert(n->dims[0] < INT_MAX); return go(n);", "works"},
    };
    expect_strict_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_value_is_followed_through_a_field_and_a_binding) {
    static const Example EXAMPLES[] = {
        {"Params p; p.depth = n->rank; if (p.depth > 4) return -1; return go(n);", "rank <= 4"},
        {"Params p; p.depth = n->rank; p.depth -= pad(); if (p.depth > 4) return -1; return go(n);", "works"},
        {"auto [t, r] = make_pair(n->type, n->rank); if (t != TYPE_F32) return -1; return go(n);", F32},
        {"int k(Node *n) { auto [a, b] = n->dims; return 0; } @ return k(n);", "idle"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_loop_in_a_predicate_may_answer) {
    static const Example EXAMPLES[] = {
        {"bool older(V a) { parse(a); for (int i = 0; i < 4; i++) if (a.at[i] < now.at[i]) return true; return false; } "
         "int k(Node *n) { if (!older(v)) return -1; return go(n); } @ return k(n);",
         "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, counting_and_waiting_are_no_work) {
    static const Example EXAMPLES[] = {
        {"int calls; int k(Node *n) { calls++; return 0; } @ return k(n);", "idle"},
        {"device_synchronize(); break;", "idle"},
        {"Buffer *b; b = n->inputs[0]->buffer; break;", "idle"},
        {"int k(Node *n) { n->bins[n->x]++; return 0; } @ return k(n);", "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, all_the_values_of_an_enum_are_no_condition) {
#define ORDERED "assert(n->order == UP || n->order == DOWN); return go(n);"
    static const Example EXAMPLES[] = {
        {"enum Order { UP, DOWN, ORDER_COUNT }; @ " ORDERED, "works"},
        {"enum Order { UP, DOWN, ORDER_COUNT }; @ assert(n->order != ORDER_COUNT); return go(n);", "works"},
        {"enum Order { UP, DOWN, STABLE }; @ " ORDERED, "attribute order is DOWN or UP"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
    expect_strict_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, the_rest_of_a_fold_is_no_condition) {
    static const Example EXAMPLES[] = {
        {"template <class... T> bool fit(T... all) { return ((all->rank <= 4) && ...); } @ return fit(n->inputs[0]);",
         "rank <= 4"},
    };
    expect_answers(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_factory_does_not_work_in_place_of_what_it_makes) {
#define MAKER                                                                                                \
    "template <class T> struct Maker { Maker(int t) { kind = t; } Layer *Make() { return new T(); } };"
    static const Example EXAMPLES[] = {
        {MAKER "struct K : Layer { int Convert() { abort(); } }; Register<Maker<K>> tanh(OP_TANH);",
         "refuses"},
        {MAKER
         "struct K : Layer { int Convert() { return graph.add(x, y); } }; Register<Maker<K>> tanh(OP_TANH);",
         "works"},
    };
    expect_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_class_is_run_by_the_method_that_its_base_leaves_open) {
#define BASE                                                                                                 \
    "struct Layer { virtual int Convert() = 0; void SetName(Text t) { name = t; } }; struct K : Layer { K(int t) { kind = t; } "
    static const Example EXAMPLES[] = {
        {"struct B { void Run() {} }; struct K : B { string Shader() { return \"tanh\"; } }; Register<K> k(OP_TANH);",
         "idle"},
        {BASE "int Convert(); }; Register<K> tanh(OP_TANH);", "works | assumed K::Convert"},
        {BASE "int Convert() { return 0; } }; Register<K> tanh(OP_TANH);", "idle"},
        {BASE "int Convert() { return graph.add(x, y); } }; Register<K> tanh(OP_TANH);", "works"},
    };
    expect_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_name_is_found_through_an_alias_of_its_namespace) {
    static const Example EXAMPLES[] = {
        {"namespace lib { namespace opencl { int k(Node *n) { return -1; } } } namespace ocl = lib::opencl; @ "
         "return ocl::k(n);",
         "refuses"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, lists_are_followed_through_pointers_algorithms_and_stores) {
    static const Example EXAMPLES[] = {
        {"const Type OK[] = {TYPE_F32, END}; @ for (auto *t = OK; *t != END; t++) if (*t == n->type) return go(n); return -1;",
         F32},
        {"const Type OK[] = {TYPE_F32}; @ if (std::none_of(begin(OK), end(OK), [&](Type t) { return t == n->type; })) return -1; return go(n);",
         F32},
        {"int k(Node *n) { void *p[2] = {NULL}; go(n); p[0] = make(n); if (!p[0]) return -1; return 0; } @ return k(n);",
         "works"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(eval, a_kernel_is_entered_as_its_caller_would) {
    static const Example EXAMPLES[] = {
        {"struct K : B { int Compute(Node *n) override { abort(); } virtual int DeviceCompute(Node *n) { return go(n); } }; @ return new K();",
         "refuses"},
        {"void k(const Tensor &x, DataType dtype, Tensor *out) { CHECK(dtype == INT64); go(x, out); } @ run = k; break;",
         "output 0 is i64"},
    };
    expect_arms(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}
