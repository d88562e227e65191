#include "config/process_grid.h"

#include <stdint.h>

/* The most that any 32-bit int has. */
enum { MAX_PRIMES = 9, MAX_DIVISORS = 1600 };

typedef struct {
    int count;             /* Distinct primes. */
    int total;             /* Primes counted with their repeats. */
    int prime[MAX_PRIMES]; /* Ascending. */
    int exponent[MAX_PRIMES];
} Factors;

static Factors factors_of(int number) {
    Factors factors = {0};
    for (int prime = 2; number > 1; prime++) {
        if (prime > number / prime) prime = number;
        if (number % prime != 0) continue;
        for (; number % prime == 0; number /= prime) factors.exponent[factors.count]++;
        factors.total += factors.exponent[factors.count];
        factors.prime[factors.count++] = prime;
        if (number == 1) break;
    }
    return factors;
}

static int power(int base, int exponent) {
    int result = 1;
    while (exponent-- > 0) result *= base;
    return result;
}

/* Ordered by their prime exponents, with the smallest prime's counting fastest; 1 comes first. */
static int list_divisors(const Factors *factors, int *divisor) {
    int count = 1;
    divisor[0] = 1;
    for (int i = 0; i < factors->count; i++) {
        const int before = count, after = before * (factors->exponent[i] + 1);
        for (; count < after; count++) divisor[count] = divisor[count - before] * factors->prime[i];
    }
    return count;
}

/* The order of the search breaks the ties, so it is part of the rule. */
static ProcessGrid grid_of_least_surface(int ranks, const Factors *factors) {
    int divisor[MAX_DIVISORS];
    const int count = list_divisors(factors, divisor);
    ProcessGrid best = {ranks, 1, 1};
    int64_t least = INT64_MAX;
    for (int i = 1; i < count; i++) {
        const int x = divisor[i], rest = ranks / x;
        for (int j = 1; j < count; j++) {
            if (rest % divisor[j] != 0) continue;
            const int y = divisor[j], z = rest / y;
            const int64_t surface = (int64_t)x * y + (int64_t)y * z + (int64_t)x * z;
            if (surface >= least) continue;
            least = surface;
            best = (ProcessGrid){x, y, z};
        }
    }
    return best;
}

ProcessGrid process_grid_default(int ranks) {
    const Factors factors = factors_of(ranks);
    const int p = factors.prime[0], q = factors.prime[1], e = factors.exponent[0];
    if (factors.count <= 1)
        return (ProcessGrid){power(p, (e + 2) / 3), power(p, (e + 1) / 3), power(p, e / 3)};
    if (factors.total <= 3) return (ProcessGrid){p, q, ranks / (p * q)};
    return grid_of_least_surface(ranks, &factors);
}
