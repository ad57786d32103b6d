/* Computes nothing. A test sets the outputs and the sizes below, and reads the inputs that arrived. */
#include <string.h>

#include "thinker/thinker.h"

char version[16];
int forward_status;
uint32_t shared_bytes, input_bytes[4], output_bytes[4], axis_size;
uint8_t inputs[4][4096], outputs[4][4096];

const char *tGetVersion(int8_t which) { return version; }
tStatus tInitialize(void) { return 0; }
tStatus tModelInit(tModelHandle *model, const int8_t *at, uint64_t size, const tMemory *plan, int32_t count) { return 0; }
tStatus tCreateExecutor(tModelHandle model, tExecHandle *executor, const tMemory *plan, int32_t count) { return 0; }
tStatus tForward(tExecHandle executor) { return forward_status; }

tStatus tGetMemoryPlan(tMemory *plan, int32_t *count, const int8_t *at, uint64_t size)
{
    *plan = (tMemory){shared_bytes, SHARE_MEM, 3, 0};
    *count = 1;
    return 0;
}

tStatus tUpdateShape(tExecHandle executor, const char **names, const uint32_t *sizes, int32_t count)
{
    axis_size = sizes[0];
    return 0;
}

tStatus tGetInputInfo(tExecHandle executor, int32_t index, tData *data) { return 0; }

tStatus tSetInput(tExecHandle executor, int32_t index, const tData *data)
{
    memcpy(inputs[index], data->dptr_, input_bytes[index]);
    return 0;
}

tStatus tGetOutput(tExecHandle executor, int32_t index, tData *data)
{
    *data = (tData){outputs[index], Int8, {1, {output_bytes[index]}}};
    return 0;
}
