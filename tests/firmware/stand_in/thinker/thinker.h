/* The least of Thinker's interface that the generated C needs, for a computer without Thinker. */
#include <stdint.h>

typedef int tStatus;
typedef uint64_t addr_type, tModelHandle, tExecHandle;
enum { T_SUCCESS = 0, SHARE_MEM = 2 };
enum { Int8 = 0x6901, Int16 = 0x6902, Int32 = 0x6904, Float32 = 0x6604, Float64 = 0x6608 };
typedef struct { uint32_t size_; uint8_t dev_type_, mem_type_; addr_type dptr_; } tMemory;
typedef struct { void *dptr_; uint16_t dtype_; struct { uint32_t ndim_, dims_[7]; } shape_; } tData;

const char *tGetVersion(int8_t);
tStatus tInitialize(void);
tStatus tGetMemoryPlan(tMemory *, int32_t *, const int8_t *, uint64_t);
tStatus tModelInit(tModelHandle *, const int8_t *, uint64_t, const tMemory *, int32_t);
tStatus tCreateExecutor(tModelHandle, tExecHandle *, const tMemory *, int32_t);
tStatus tUpdateShape(tExecHandle, const char **, const uint32_t *, int32_t);
tStatus tGetInputInfo(tExecHandle, int32_t, tData *);
tStatus tSetInput(tExecHandle, int32_t, const tData *);
tStatus tForward(tExecHandle);
tStatus tGetOutput(tExecHandle, int32_t, tData *);
