// Include base/platform.h instead.
#pragma once

#include "base/platform.h"
