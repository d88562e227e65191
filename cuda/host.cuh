/* The program's C interfaces, for C++. */
#pragma once

#include <stdint.h>
#include <stdio.h>

extern "C" {
#include "base/clock.h"
#include "device/gpu.h"
#include "machine/channel.h"
#include "machine/gpu_messages.h"
#include "machine/ranks.h"
#include "ordering/color_rule.h"
#include "ordering/schedule.h"
#include "ordering/slots.h"
#include "ordering/smoothers.h"
#include "solver/backend.h"
#include "solver/cg.h"
#include "solver/footprint.h"
#include "solver/formula.h"
#include "solver/traffic.h"
}
