/* Spoils one number at a time in each part of a generated problem, on every level, and expects
 * problem_check() to object. Its argument is "cpu" or "gpu". Every rank plants the same kind of
 * fault, so all object together. The linker sends calls to fatal() here. */
#include "cpu/cpu.h"
#include "device/gpu.h"
#include "machine/ranks.h"
#include "problem/problem.h"
#include "support/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { RANDOM_PLACES = 3 };

void __wrap_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

static jmp_buf objected;
static char objection[1024];
static int planted, missed;

void __wrap_fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(objection, sizeof objection, format, arguments);
    va_end(arguments);
    longjmp(objected, 1);
}

static const char *objection_to(const Problem *problem) {
    objection[0] = '\0';
    if (setjmp(objected) == 0) problem_check(problem);
    return objection;
}

typedef struct {
    const char *objection; /* Words that it must hold. */
    Device *device;        /* Whose memory the array is in. */
    void *items;
    int64_t count;
    size_t size;
} Array;

/* The smallest change there is, in a little-endian number. */
static void flip_lowest_bit(Array array, int64_t place) {
    unsigned char *item = (unsigned char *)array.items + place * array.size, byte = 0;
    array.device->ops->read(array.device, &byte, item, 1);
    byte ^= 1;
    array.device->ops->write(array.device, item, &byte, 1);
}

/* In its first item, in its last, and in a few others. */
static void spoil(const Problem *problem, int level, Array array, uint64_t *seed) {
    char named_level[32];
    snprintf(named_level, sizeof named_level, "on level %d: ", level);
    for (int trial = 0; array.items && array.count > 0 && trial < 2 + RANDOM_PLACES; trial++) {
        const int64_t place =
            trial < 2 ? trial * (array.count - 1) : random_below(seed, (int)array.count);
        flip_lowest_bit(array, place);
        const char *words = objection_to(problem);
        flip_lowest_bit(array, place);
        planted++;
        if (strstr(words, array.objection) && strstr(words, named_level)) continue;
        missed++;
        printf("Level %d, item %lld: expected \"%s\", found \"%s\".\n", level, (long long)place,
               array.objection, words);
    }
}

static void spoil_level(const Problem *problem, int level, Device *host, uint64_t *seed) {
    Device *device = problem->device;
    const Level *source = &problem->level[level];
    const Matrix *matrix = &source->matrix;
    const Halo *halo = &source->halo;
    const Offset entries = stencil_row_start(&source->box, (Point){0, 0, source->box.size[2]});
    const Array arrays[] = {
        {"has the value", device, matrix->value, entries, sizeof(double)},
        {"has the wrong column", device, matrix->column, entries, sizeof(Row)},
        {"row ", device, matrix->start, matrix->rows + 1, sizeof(Offset)},
        {"injected from the wrong", device, source->injected, matrix->rows, sizeof(Row)},
        {"right-hand side", device, level ? NULL : problem->rhs, matrix->rows, sizeof(double)},
        {"has the wrong column", host, halo->sent, halo->sent_count, sizeof(Row)},
        {"missing from the surface", host, halo->surface, halo->surface_count, sizeof(Row)},
    };
    for (const Array *array = arrays; array < arrays + sizeof arrays / sizeof *arrays; array++)
        spoil(problem, level, *array, seed);
}

/* Rank 0 has no injected row on its surface, so its count is spoilt instead. */
static void spoil_injected_surface(Problem *problem, int level, Device *host, uint64_t *seed) {
    Halo *halo = &problem->level[level].halo;
    Row *const lists[] = {halo->injected_surface, halo->injected_coarse};
    for (int list = 0; list < 2; list++) {
        const bool empty = halo->injected_count == 0;
        spoil(problem, level,
              (Array){"injected rows", host, empty ? &halo->injected_count : lists[list],
                      empty ? 1 : halo->injected_count, sizeof(Row)},
              seed);
    }
}

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    Refusal refusal;
    Device *host = cpu_create("auto", &refusal);
    Device *device = strcmp(argv[argc - 1], "gpu") == 0 ? gpu_create(0, &refusal) : host;
    const Domain domain = {16, 24, 16, ranks_count(), 1, 1, 0, 0, 0};
    uint64_t seed = 1;
    for (int with_matrices = 0; with_matrices < 2; with_matrices++) {
        Problem *problem = problem_create(device, &domain, stencil_of_hpcg(), with_matrices);
        for (int level = 0; level < LEVELS; level++) spoil_level(problem, level, host, &seed);
        for (int level = 0; level < LEVELS - 1; level++)
            spoil_injected_surface(problem, level, host, &seed);
        if (*objection_to(problem)) {
            missed++;
            printf("A sound problem got \"%s\".\n", objection);
        }
        problem_destroy(problem);
    }
    const bool passed = ranks_total(missed) == 0;
    if (ranks_self() == 0 && passed) printf("Caught %d faults on %s.\n", planted, device->name);
    ranks_stop();
    return !passed;
}
