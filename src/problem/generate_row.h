#pragma once

#include "problem/matrix.h"
#include "problem/stencil.h"
