// OpenCL's memory scopes in Clang's terms. Orders need no translation.
#pragma once

#include "builtin.h"

// No processor has a cheaper scope than that of a group.
HELPER int clang_scope(memory_scope scope) {
  switch (scope) {
    case memory_scope_all_devices: return __MEMORY_SCOPE_SYSTEM;
    case memory_scope_device: return __MEMORY_SCOPE_DEVICE;
    default: return __MEMORY_SCOPE_WRKGRP;
  }
}
