#pragma once

#define HPCG_PROGRAM "swift-hpcg"
#define HPCG_VERSION "1.1.0"
