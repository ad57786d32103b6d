/* Stands in for a board: runs the firmware named `model` in dirty pools that end where memory ends.
 * Usage: board PACKAGE [OFFSET], where the byte at OFFSET of the package is damaged first. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "model.h"

enum { PAGE = 4096, FENCE = 1 << 24, DIRT = 0xA5 };

static size_t roundedUp(size_t size, size_t step) { return (size + step - 1) / step * step; }

/* Beyond the few bytes that alignment leaves, any access crashes. */
static uint8_t *fenced(size_t size)
{
    const size_t open = roundedUp(size, PAGE) + PAGE;
    uint8_t *start = (uint8_t *)mmap(NULL, open + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + FENCE;
    if (mprotect(start, open, PROT_READ | PROT_WRITE) != 0) {
        exit(2);
    }
    memset(start, DIRT, open);
    return start + open - roundedUp(size, MODEL_POOL_ALIGNMENT);
}

static int isUntouched(const uint8_t *pool, size_t size)
{
    int same = 1;
    for (const uint8_t *at = pool - PAGE; at < pool + roundedUp(size, MODEL_POOL_ALIGNMENT); at++) {
        same &= (at >= pool && at < pool + size) || *at == DIRT;
    }
    return same;
}

static uint32_t microseconds(void) { return (uint32_t)clock(); }

int main(int count, char **arguments)
{
    uint8_t *package = fenced(MODEL_PACKAGE_BYTES), *shared = fenced(MODEL_SHARE_MEM_BYTES);
    uint8_t *psram = fenced(MODEL_PSRAM_BYTES);
    FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;

    if (file == NULL || fread(package, 1, MODEL_PACKAGE_BYTES, file) != MODEL_PACKAGE_BYTES) {
        return 2;
    }
    if (count > 2) {
        package[atol(arguments[2])] ^= 1;
    }
    model_init(package, shared, psram);
    model_set_clock(microseconds);
    /* The second run meets what the first has left behind. */
    if (model_self_test() != 0 || model_self_test() != 0) {
        return 1;
    }
    return isUntouched(shared, MODEL_SHARE_MEM_BYTES) && isUntouched(psram, MODEL_PSRAM_BYTES) ? 0 : 3;
}
