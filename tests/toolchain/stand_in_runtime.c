/* Stands in for libthinker in tests of process handling. It adds its two inputs of six bytes, then does FAULT. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { uint32_t size; uint8_t device, use; uint64_t address; } Block;
typedef struct { void *address; uint16_t device, dtype, zero; float scale; uint32_t rank, dims[7]; } Port;

static int8_t *pool;
static uint32_t columns = 3, calls;
extern int missing_function(void);

static int describe(Port *port, int at) {
  *port = (Port){pool + at, 2, 1, 0, 0, 2, {2, columns}};
  return 0;
}
int tInitialize(void) { return 0; }
int tGetMemoryPlan(Block *plan, int32_t *count) {
  plan[0] = (Block){18, 2, 3, 0};
  plan[1] = (Block){100, 1, 0, 0};
  *count = 2;
  return 0;
}
int tModelInit(void) { return 0; }
int tCreateExecutor(uint64_t model, uint64_t *executor, Block *plan) {
  pool = (int8_t *)plan[0].address;
  return 0;
}
int tUpdateShape(uint64_t executor, char **names, uint32_t *sizes) {
  columns = sizes[0];
  return strcmp(names[0], "t");
}
int tGetInputCount(void) { return 2; }
int tGetOutputCount(void) { return 1; }
int tGetInputInfo(uint64_t executor, int index, Port *port) { return describe(port, 6 * index); }
int tGetOutput(uint64_t executor, int index, Port *port) { return describe(port, 12); }
int tSetInput(uint64_t executor, int index, Port *port) {
  memcpy(pool + 6 * index, port->address, 2 * columns);
  return 0;
}
int tForward(void) {
  const char *fault = getenv("FAULT");
#define IS(name) (fault && !strcmp(fault, name))
  calls++;
  if (IS("unwritten")) return 0;
  for (clock_t start = clock(), now; IS("restless") || (IS("slow") && clock() - start < CLOCKS_PER_SEC / 2);)
    now = clock(), memcpy(pool + 12, &now, 4);
  for (int at = 0; at < 6; at++) pool[12 + at] = pool[at] + pool[6 + at];
  if (IS("status") || (IS("second call") && calls == 2)) return -1;
  if (IS("abort")) printf("/home/me/thinker/ops/./a.h:7 | no\n"), abort();
  if (IS("hang")) for (;;) {}
  if (IS("behind") || (IS("behind later") && calls == 2)) pool[18] = ~pool[18];
  if (IS("ahead")) pool[-1] = ~pool[-1];
  if (IS("far behind")) pool[9000000] = 0;
  if (IS("short output")) columns = 2;
  if (IS("unset")) {
    volatile int8_t never_set[4096];
    for (int at = 0; at < 6; at++) pool[12 + at] = never_set[at];
  }
  if (IS("platform")) return printf("Incompatible resource for venusA platform!\n");
  if (IS("library")) return missing_function();
  if (IS("dump")) {
    if (!fopen("workspace/data", "r")) exit(1);
    printf("file:./workspace/data/y##_2_3.txt is not create file\n");
  }
  return 0;
}
