static void run_relu(Node *n) { launch(n, 1); }
static void run_exp(Node *n) { launch(n, 2); }
static void run_add(Node *n) { launch(n, 3); }
static void run_tanh(Node *n) { launch(n, 4); }
static int fit_add(Node *n) { return broadcast(n); }

static const OpEntry OPS[] = {
    {"Relu", 1, NULL, run_relu},
    {"Exp", 1, NULL, run_exp},
    {"Erf", 1, NULL, NULL},
    {"Add", 2, fit_add, run_add},
    {"Tanh", 1, NULL, run_tanh},
    {NULL},
};
