/* What a LabelRule may look at. */
#pragma once

#include "machine/progress.h"
#include "ordering/staging.h"

struct Labelling {
    const Ordering *ordering;
    _Atomic int *label; /* For each row, its label plus 1; 0 until that is known. */
};

/* Waits for the label, if another thread has yet to give it. */
static inline int label_of(const Labelling *labelling, Row row) {
    int label = 0, polls = 0;
    while (!(label = atomic_load_explicit(&labelling->label[row], memory_order_relaxed)))
        progress_pause(&polls);
    return label - 1;
}
