// An .onnx or .tflite file or a workload, read and put to a backend that has a few ops.
#include "fit/fit.h"
#include "report/fit.h"
#include "support.h"

static Report *small_report(void) {
    Report *report = report_new();
    report_add_backend(report, "npu");
    for (const char *const *op = (const char *[]){"add", "conv2d", "max_pool2d", "relu", NULL}; *op != NULL;
         op++) {
        Cell *cell = report_add_row(report, *op, "other")->cells->pdata[0];
        cell->status = STATUS_SUPPORTED;
        cell->when = cell->accepts = COND_TRUE;
    }
    return report;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Catalog *catalog;
    if (catalog == NULL)
        catalog = catalog_load(NULL);
    g_autofree char *path = g_build_filename(fuzz_write("model", data, size), "model", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = model_read(path, &error);
    g_assert((model == NULL) == (error != NULL));
    if (model == NULL)
        return 0;
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_ptr_array_add(models, model);
    g_autoptr(Report) report = small_report();
    g_autoptr(Fit) fit = fit_new(catalog, report, models, (FitOptions){0}, NULL);
    g_autoptr(GString) json = g_string_new(NULL);
    fit_to_json(json, fit, &(Style){0});
    return 0;
}
