// Puts a fuzzer's input where a scan will read it.
#pragma once

#include <glib.h>
#include <stdint.h>

// Writes the file into a folder that lasts as long as the process, and returns the folder.
const char *fuzz_write(const char *name, const void *data, size_t size);

// Scans that folder as `opcov scan --backend npu=.` would, and renders the report.
void fuzz_scan(const char *folder);
