// opcov.json: its keys, and the kinds of their values.
#pragma once

#include "base/json.h"

#define CONFIG_NAME "opcov.json"
enum { CONFIG_SCHEMA = 1 };

// Fails on an unknown key or a value of the wrong kind, and names it.
cJSON *config_read(const char *path, GError **error);
