// One reader for each format. Each fills an empty model; an error gives the cause alone.
#pragma once

#include "model/model.h"
#include "model/window.h"

// These two leave their error in the window.
void onnx_read(Model *model, Window *window);
void tflite_read(Model *model, Window *window);

// Its error starts with the file's name.
gboolean workload_read(Model *model, const char *path, GError **error);
