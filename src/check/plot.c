// Each panel has a bar for every power of two of the first input, as high as the worst error there.
// Exponents near 0, where most ops do their work, get more room than the rest.
#include "check/format.h"

#include "base/escape.h"
#include "check/result.h"

#include <math.h>

enum { WIDTH = 900, LEFT = 64, RIGHT = 24, PANEL = 200, TOP = 34, HEIGHT = 130, BIAS = 127 };

typedef struct {
    GString *out;
    double floor;   // the y of no error
    double ceiling; // the error at the panel's top
    gboolean logarithmic;
} Panel;

// The x at which magnitudes of 2^exponent stand.
static double x_of(gboolean negative, double exponent) {
    double half = (WIDTH - LEFT - RIGHT) / 2.0, end = asinh((BIAS + 2) / 4.0);
    double distance = half * (asinh(exponent / 4) + end) / (2 * end);
    return LEFT + half + (negative ? -distance : distance);
}

static double y_of(const Panel *panel, double error) {
    double share = panel->logarithmic ? log1p(error) / log1p(panel->ceiling) : error / panel->ceiling;
    return panel->floor - HEIGHT * share;
}

static void draw_level(const Panel *panel, double error, const char *class) {
    double y = y_of(panel, error);
    g_string_append_printf(panel->out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>\n", class, LEFT, y,
                           WIDTH - RIGHT);
    g_string_append_printf(panel->out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.3g</text>\n",
                           LEFT - 6, y + 4, error);
}

static void draw_axes(const Panel *panel) {
    static const double MARKS[] = {1e-6, 0.1, 1, 10, 1e3, 1e20};
    for (int sign = -1; sign <= 1; sign += 2)
        for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++) {
            double x = x_of(sign < 0, log2(MARKS[i]));
            g_string_append_printf(panel->out,
                                   "<path class=\"grid\" d=\"M%.1f %.1fv-%d\"/>"
                                   "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">%g</text>\n",
                                   x, panel->floor + 4, HEIGHT + 4, x, panel->floor + 17, sign * MARKS[i]);
        }
    g_string_append_printf(panel->out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">0</text>\n",
                           (WIDTH + LEFT - RIGHT) / 2.0, panel->floor + 17);
    draw_level(panel, 0, "grid");
    draw_level(panel, panel->ceiling, "grid");
}

static void draw_bars(const Panel *panel, const cJSON *binades, double bound) {
    int index = 0;
    for (const cJSON *binade = binades->child; binade != NULL && index < RESULT_BINADES;
         binade = binade->next, index++) {
        gboolean negative = index >= RESULT_BINADES / 2;
        int exponent = index % (RESULT_BINADES / 2) - BIAS;
        double error = fmin(binade->valuedouble, panel->ceiling);
        double near = x_of(negative, exponent), far = x_of(negative, exponent + 1), y = y_of(panel, error);
        if (error > 0)
            g_string_append_printf(
                panel->out, "<rect class=\"%s\" x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%.1f\"/>\n",
                bound >= 0 && error > bound ? "over" : "within", fmin(near, far), y,
                fmax(fabs(far - near), 1), panel->floor - y);
    }
}

static void draw_panel(GString *out, const cJSON *result, int top) {
    double bound = result_number(result, "bound_ulp"), worst = result_number(result, "max_ulp");
    double ceiling = fmax(fmax(bound, ceil(worst)), 1);
    Panel panel = {out, top + TOP + HEIGHT, ceiling, ceiling > 16};
    g_autofree char *title =
        g_strdup_printf("%s, %s: %s. Worst error in ULP%s against input", json_string(result, "op"),
                        json_string(result, "dtype"), json_string(result, "status"),
                        panel.logarithmic ? " (logarithmic)" : "");
    g_autofree char *safe = escaped(escape_xml, title);
    g_string_append_printf(out, "<text class=\"title\" x=\"%d\" y=\"%d\">%s</text>\n", LEFT, top + 22, safe);
    draw_axes(&panel);
    draw_bars(&panel, json_get(result, "binades"), bound);
    if (bound > 0)
        draw_level(&panel, bound, "bound");
}

void check_format_plot(GString *out, const cJSON *report) {
    g_autoptr(GString) panels = g_string_new(NULL);
    int height = 0;
    const cJSON *result;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        if (cJSON_IsArray(json_get(result, "binades"))) {
            draw_panel(panels, result, height);
            height += PANEL;
        }
    }
    if (height == 0)
        g_string_append(
            panels,
            "<text x=\"10\" y=\"25\">No elementwise kernel ran, so there is nothing to plot.</text>\n");
    g_string_append_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\">\n"
        "<title>opcov check: error against input</title>\n"
        "<style>text{font:11px sans-serif;fill:#333}.title{font-size:13px;font-weight:bold}.grid{stroke:#ddd}"
        ".bound{stroke:#c0392b;stroke-dasharray:5 3}.within{fill:#3573b9}.over{fill:#c0392b}</style>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%3$s</svg>\n",
        WIDTH, MAX(height, 40), panels->str);
}
