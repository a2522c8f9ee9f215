// Tells a model's format from its first bytes, and says what a file is where it is none that can be read.
#include "base/error.h"
#include "base/inputs.h"
#include "model/readers.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { HEAD_SIZE = 256 };

#define CONVERT "; convert it to .onnx or .tflite, or list its nodes in a workload"

static const struct {
    gsize at;
    const char *magic, *cause;
} OTHER_FORMATS[] = {
    {0, "version https://git-lfs", "this is a Git LFS pointer, not the model; fetch it with `git lfs pull`"},
    {0, "GGUF",
     "a GGUF file holds weights and no graph; list the nodes in a workload instead, such as {\"schema\": 1, "
     "\"dialect\": \"ggml\", \"nodes\": [{\"op\": \"MUL_MAT\", \"inputs\": [{\"dtype\": \"q4_0\"}, {\"dtype\": "
     "\"f32\"}]}]}"},
    {0, "PK\x03\x04", "this is a zip archive, such as a PyTorch or Keras file" CONVERT},
    {0, "\x1F\x8B", "this is compressed with gzip; unpack it first"},
    {0, "\x89HDF", "this is an HDF5 file, such as a Keras model" CONVERT},
    {0, "\x80\x02", "this is a Python pickle" CONVERT},
    {0, "\x80\x04", "this is a Python pickle" CONVERT},
    {0, "<!DOCTYPE", "this is a web page, not a model; download the raw file"},
    {0, "<html", "this is a web page, not a model; download the raw file"},
    {0, "ir_version", "this is ONNX's text form; save the model in its binary form"},
    {4, "ORTM", "this is in ONNX Runtime's own .ort format; give the .onnx file that it was made from"},
    {4, "ET12", "this is an ExecuTorch program" CONVERT},
    {4, "CIR0", "this is a Circle model; give the .tflite file that it was made from"},
    {7, "\0{\"",
     "a safetensors file holds weights and no graph; export the model to .onnx, or write a workload"},
};

static const char *other_format(const char *head) {
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_FORMATS); i++) {
        const char *magic = OTHER_FORMATS[i].magic;
        if (memcmp(head + OTHER_FORMATS[i].at, magic, 1 + strlen(magic + 1)) == 0)
            return OTHER_FORMATS[i].cause;
    }
    return NULL;
}

static gboolean ends_with(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) &&
           g_ascii_strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

static gboolean is_json(const char *path, const char *head) {
    const char *text = head + (g_str_has_prefix(head, "\xEF\xBB\xBF") ? 3 : 0);
    return ends_with(path, ".json") || text[strspn(text, " \t\r\n")] == '{';
}

// A model opens with its IR version, and at the least with another of ModelProto's fields.
static gboolean may_be_onnx(const char *head) {
    return head[0] != '\0' && strchr("\x08\x12\x1A\x22\x28\x32\x3A\x42", head[0]) != NULL;
}

static gboolean read_file(Model *model, const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s: %s", path, g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail(error, "%s: this is a folder, not a model; only the last argument may be one", path);
    if (!S_ISREG(status.st_mode))
        return workload_read(model, path, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(error, "%s: %s", path, g_strerror(errno));
    inputs_note_status(&status);
    g_autoptr(Window) window = window_new(descriptor, status.st_size);
    char head[HEAD_SIZE + 1] = {0};
    window_read(window, 0, MIN(window->size, HEAD_SIZE), head);
    if (window->size == 0)
        window_fail(window, "the file is empty");
    else if (memcmp(head + 4, "TFL3", 4) == 0)
        tflite_read(model, window);
    else if (other_format(head) != NULL)
        window_fail(window, "%s", other_format(head));
    else if (is_json(path, head))
        return workload_read(model, path, error);
    else if (ends_with(path, ".tflite") && head[0] != '\x08')
        window_fail(window, "%s",
                    window->size < 8 ? "the file is truncated"
                                     : "not a TFLite model: it lacks the identifier TFL3");
    else if (may_be_onnx(head))
        onnx_read(model, window);
    else
        window_fail(window, "not an ONNX model, a TFLite model or a workload in JSON");
    return window->fault == NULL || fail(error, "%s: %s", path, window->fault->message);
}

Model *model_read(const char *path, GError **error) {
    g_autoptr(Model) model = model_new(path);
    return read_file(model, path, error) ? g_steal_pointer(&model) : NULL;
}
