/* The plain loop that `lnnkb evaluate` is timed against. It runs the firmware named `model` on each quantized sample.
 * Usage: loop PACKAGE < SAMPLES > OUTPUTS. INPUT_BYTES and OUTPUT_BYTES are defined when it is compiled. */
#include <stdio.h>

#include "model.h"

#define ALIGNED __attribute__((aligned(MODEL_POOL_ALIGNMENT)))

static uint8_t package[MODEL_PACKAGE_BYTES] ALIGNED, shared[MODEL_SHARE_MEM_BYTES] ALIGNED;
static uint8_t psram[MODEL_PSRAM_BYTES] ALIGNED;
static int8_t input[INPUT_BYTES], output[OUTPUT_BYTES];

int main(int count, char **arguments)
{
    FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;

    if (file == NULL || fread(package, sizeof package, 1, file) != 1 || model_init(package, shared, psram) != 0) {
        return 2;
    }
    while (fread(input, sizeof input, 1, stdin) == 1) {
        if (model_run(input, output) != 0 || fwrite(output, sizeof output, 1, stdout) != 1) {
            return 1;
        }
    }
    return 0;
}
