#include "setting.h"

#include <math.h>

static bool is_quantized(void) {
    return type_is_quantized(subject.out);
}

int setting_count(void) {
    return is_quantized() || (subject.parameter_count > 0 && !subject.fixed_parameters) ? 8 : 1;
}

// The first parameter whose name starts so.
static float *parameter_named(Setting *setting, const char *start) {
    for (int i = 0; i < subject.parameter_count; i++)
        if (strncmp(subject.parameters[i].name, start, strlen(start)) == 0)
            return &setting->parameters[i];
    return NULL;
}

// Above and below 1, of both signs, and different for each parameter so that a swap shows.
static void vary_parameters(Setting *setting, int index, Random *random) {
    static const float usual[] = {0.3F, 2.5F, -0.75F, 0.05F};
    enum { USUAL = sizeof usual / sizeof *usual };
    for (int i = 0; i < subject.parameter_count; i++)
        setting->parameters[i] =
            index < USUAL ? usual[(index + i) % USUAL] : (float)exp2(random_between(random, -4, 4));
    float *slope = parameter_named(setting, "negative_slope");
    if (slope != NULL && index == USUAL)
        *slope = 0;
    // No op is defined for a range that is empty.
    float *reach = parameter_named(setting, "lambd");
    if (reach != NULL)
        *reach = fabsf(*reach);
    float *min = parameter_named(setting, "min"), *max = parameter_named(setting, "max");
    if (min != NULL && max != NULL && *min > *max) {
        float larger = *min;
        *min = *max;
        *max = larger;
    }
}

static void choose_quantization(Setting *setting, int index, Random *random) {
    int lowest = subject.out == TYPE_QS8 ? -128 : 0;
    for (int i = 0; i <= subject.input_count; i++) {
        Quantization *chosen = &setting->quantization[i];
        *chosen = index == 0 ? (Quantization){1.0F / 32, lowest + 128}
                             : (Quantization){(float)exp2(random_between(random, -8, -1)),
                                              lowest + (int)random_below(random, 256)};
        if (index == 1) // Zero points at the ends of the range, as after a ReLU.
            chosen->zero_point = lowest + (i % 2) * 255;
        append(setting->text, sizeof setting->text, "%s%s scale %.9g zero %d", setting->text[0] ? ", " : "",
               i == subject.input_count ? "output" : "input", chosen->scale, chosen->zero_point);
    }
}

Setting setting_make(int index, Random *random) {
    Setting setting = {.defaults = index == 0 || subject.parameter_count == 0};
    for (int i = 0; i < subject.parameter_count; i++)
        setting.parameters[i] = subject.parameters[i].value;
    if (index > 1) // The second setting spells the defaults out.
        vary_parameters(&setting, index - 2, random);
    for (int i = 0; i < subject.parameter_count && !setting.defaults; i++)
        append(setting.text, sizeof setting.text, "%s%s = %.9g", i ? ", " : "", subject.parameters[i].name,
               setting.parameters[i]);
    if (is_quantized())
        choose_quantization(&setting, index, random);
    return setting;
}

static double evaluate(const Setting *setting, double (*function)(const double *, const void *),
                       const double *x) {
    const void *params = setting->defaults ? NULL : setting->parameters;
    if (!is_quantized())
        return function(x, params);
    double real[MOST_INPUTS];
    const Quantization *quantization = setting->quantization;
    for (int i = 0; i < subject.input_count; i++, quantization++)
        real[i] = quantization->scale * (float)(x[i] - quantization->zero_point);
    double steps = function(real, params) / quantization->scale;
    double lowest = subject.out == TYPE_QS8 ? -128 : 0;
    return fmin(fmax((isnan(steps) ? 0 : steps) + quantization->zero_point, lowest), lowest + 255);
}

double setting_exact(const Setting *setting, const double *x) {
    return evaluate(setting, subject.exact, x);
}

// A formula's steps have no argument for this.
static struct {
    Random random;
    bool correctly;
    bool overflowed; // some step left the range of a float
} rounding;

double opcov_round_step(double value) {
    rounding.overflowed |= !isfinite((float)value);
    if (rounding.correctly || !isfinite(value) || random_below(&rounding.random, 2))
        return (float)value;
    double reach = random_below(&rounding.random, 2) ? 1 : 3.5; // ULP
    double miss = random_between(&rounding.random, -reach, reach);
    float rounded = (float)(value + miss * unit_at(TYPE_F32, value));
    rounding.overflowed |= !isfinite(rounded);
    return rounded;
}

static bool is_near(double got, double centre, double reach) {
    return fabs(got - centre) <= reach + formula_allowance() * unit_at(subject.out, centre);
}

// Looks for a way to round the steps that comes within a factor of the kernel's error. An overflow is no
// rounding error: it explains the result that it leads to, and no other.
const char *setting_judge(const Setting *setting, Point *point) {
    enum { WAYS = 512, FACTOR = 4 };
    const char *kind = judge(point, point->want);
    if (subject.stepwise == NULL || point->error <= formula_allowance())
        return kind;
    const double got = point->got;
    double first_overflowed = NAN;
    rounding.random.state = 1;
    for (int way = 0; way < WAYS; way++) {
        rounding.correctly = way == 0;
        rounding.overflowed = false;
        double rounded =
            decode(subject.out, encode(subject.out, evaluate(setting, subject.stepwise, point->x)));
        if (rounded == got || (isnan(rounded) && isnan(got)))
            return NULL;
        if (!isfinite(rounded))
            continue;
        bool is_apart = rounding.overflowed || !isfinite(point->want);
        if (is_apart && isnan(first_overflowed))
            first_overflowed = rounded;
        double centre = is_apart ? first_overflowed : point->want;
        double nearest = isinf(got) ? copysign(overflow_of(subject.out), got) : got;
        if (is_near(nearest, centre, FACTOR * fabs(rounded - centre)))
            return NULL;
    }
    return "formula";
}

Call setting_call(const Setting *setting, Entry entry, size_t n, void *const *inputs, int layout) {
    static const char *const names[] = {"the first input", "the second input", "the third input"};
    Call call = {.entry = entry, .arguments.n = n, .output = OUTPUT, .layout = layout, .work = n};
    memcpy(call.arguments.quantization, setting->quantization, sizeof setting->quantization);
    for (int i = 0; i < subject.input_count; i++)
        call.operands[i] = (Operand){subject.input_count == 1 ? "the input" : names[i],
                                     READ,
                                     inputs[i],
                                     n,
                                     type_size(subject.in[i]),
                                     NULL};
    if (!setting->defaults)
        call.operands[PARAMS] =
            (Operand){"the parameters", READ, (void *)setting->parameters, (size_t)subject.parameter_count,
                      sizeof(float),    NULL};
    call.operands[OUTPUT] = (Operand){"the output", WRITTEN, NULL, n, type_size(subject.out), NULL};
    return call;
}
