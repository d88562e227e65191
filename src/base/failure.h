/* The two ways to fail: refusing a job before it starts, and ending one that is under way. */
#pragma once

#include <stdbool.h>

enum { STATUS_VALID = 0, STATUS_FAILED = 1, STATUS_REFUSED = 2 };

/* Why a job is refused: whole sentences that name the cause and the fix, with no final newline. */
typedef struct {
    char text[1024];
} Refusal;

/* Words a refusal and returns false, so that a check can end in `return refuse(...)`. */
bool refuse(Refusal *refusal, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints the message with this rank's number and ends every rank with STATUS_FAILED. It is defined
 * in machine/agreement.c, which knows the ranks. */
void fatal(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
