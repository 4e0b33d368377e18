// Which counter each queue is on, and which queues each kind of request joins.
// The source is each generation's Memory Model section in AMDGPUUsage, unless a
// row names a pull request of llvm-project.
#include "opcodes/queues.h"

#include <assert.h>

const wf_queue_row wf_queue_rows[] = {
    [WF_QUEUE_LOAD] = {WF_VMCNT, WF_LOADCNT, false},
    [WF_QUEUE_STORE] = {WF_VSCNT, WF_STORECNT, false},
    [WF_QUEUE_SAMPLE] = {WF_VMCNT, WF_SAMPLECNT, false},
    [WF_QUEUE_BVH] = {WF_VMCNT, WF_BVHCNT, false},
    [WF_QUEUE_LDS] = {WF_LGKMCNT, WF_DSCNT, false},
    [WF_QUEUE_GDS] = {WF_LGKMCNT, WF_DSCNT, false},
    [WF_QUEUE_SCALAR] = {WF_LGKMCNT, WF_KMCNT, true}, // #145566
    // AMD's ISA guides, "Data Dependency Resolution": but for scalar loads,
    // instructions of one type return in the order of their issue.
    [WF_QUEUE_MESSAGE] = {WF_LGKMCNT, WF_KMCNT, false},
    [WF_QUEUE_PARAMETER_LOAD] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_ASYNC_LOAD] = {WF_ASYNCCNT, WF_ASYNCCNT, false},
    [WF_QUEUE_ASYNC_STORE] = {WF_ASYNCCNT, WF_ASYNCCNT, false},
    [WF_QUEUE_TENSOR] = {WF_TENSORCNT, WF_TENSORCNT, false},
    [WF_QUEUE_STORE_DATA] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_GDS_DATA] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_EXPORT_COLOUR] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_EXPORT_POSITION] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_EXPORT_PARAMETER] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_VECTOR_ADDRESS] = {WF_XCNT, WF_XCNT, false},
    [WF_QUEUE_SCALAR_ADDRESS] = {WF_XCNT, WF_XCNT, true}, // #145566
    // #170319.
    [WF_QUEUE_LDS_SOURCES] = {WF_VM_VSRC, WF_VM_VSRC, false},
    [WF_QUEUE_FLAT_SOURCES] = {WF_VM_VSRC, WF_VM_VSRC, false},
    [WF_QUEUE_BUFFER_SOURCES] = {WF_VM_VSRC, WF_VM_VSRC, false},
    [WF_QUEUE_CORE_ALU] = {WF_VA_VDST, WF_VA_VDST, false},
    [WF_QUEUE_DOUBLE_ALU] = {WF_VA_VDST, WF_VA_VDST, false},
    [WF_QUEUE_TRANSCENDENTAL_ALU] = {WF_VA_VDST, WF_VA_VDST, false},
    [WF_QUEUE_MATRIX_ALU] = {WF_VA_VDST, WF_VA_VDST, false},
};

static_assert(WF_COUNT(wf_queue_rows) == WF_QUEUE_COUNT, "a row for each");
static_assert(WF_QUEUE_COUNT < 8 * sizeof(wf_queues), "a set is one word");

#define ADDRESS WF_IN(VECTOR_ADDRESS)
#define DATA_AND_ADDRESS (WF_IN(STORE_DATA) | ADDRESS)

// clang-format off
const wf_traffic_row wf_traffic_rows[] = {
  [WF_TRAFFIC_NONE] = {"none", .own = 0},
  [WF_TRAFFIC_LOAD] = {"load", WF_IN(LOAD), .sources = ADDRESS},
  [WF_TRAFFIC_STORE] = {"store", WF_IN(STORE), WF_IN(LOAD), .sources = DATA_AND_ADDRESS},
  [WF_TRAFFIC_ATOMIC] = {"atomic", WF_IN(STORE), WF_IN(LOAD), .sources = DATA_AND_ADDRESS},
  [WF_TRAFFIC_RETURNING_ATOMIC] = {"atomic", WF_IN(LOAD), .sources = DATA_AND_ADDRESS},
  [WF_TRAFFIC_SAMPLE] = {"sample", WF_IN(SAMPLE), WF_IN(LOAD), .sources = ADDRESS},
  [WF_TRAFFIC_BVH] = {"bvh", WF_IN(BVH), WF_IN(LOAD), .sources = ADDRESS},
  // #135340, #178316 and #220694.
  [WF_TRAFFIC_INVALIDATE] = {"cache", .own = WF_IN(LOAD)},
  [WF_TRAFFIC_WRITE_BACK] = {"cache", WF_IN(STORE), .otherwise = WF_IN(LOAD)},
  // Never on lgkmcnt (#179305), nor on vscnt (#75245).
  [WF_TRAFFIC_DMA_LOAD] = {"dma", WF_IN(LOAD), .is_dma = true},
  [WF_TRAFFIC_DMA_STORE] = {"dma", WF_IN(LOAD), .is_dma = true},
  [WF_TRAFFIC_ASYNC_LOAD] = {"dma", WF_IN(ASYNC_LOAD), .sources = ADDRESS, .is_dma = true},
  [WF_TRAFFIC_ASYNC_STORE] = {"dma", WF_IN(ASYNC_STORE), .sources = ADDRESS, .is_dma = true},
  [WF_TRAFFIC_TENSOR] = {"dma", WF_IN(TENSOR), .is_dma = true},
  [WF_TRAFFIC_LDS] = {"lds", .own = WF_IN(LDS)},
  // It signals that the earlier asynchronous loads have landed, and counts with them.
  [WF_TRAFFIC_ASYNC_ARRIVE] = {"lds", .own = WF_IN(ASYNC_LOAD)},
  [WF_TRAFFIC_GDS] = {"lds", WF_IN(GDS), .sources = WF_IN(GDS_DATA)},
  [WF_TRAFFIC_SCALAR] = {"scalar", WF_IN(SCALAR), .sources = WF_IN(SCALAR_ADDRESS)},
  [WF_TRAFFIC_MESSAGE] = {"message", .own = WF_IN(MESSAGE)},
  [WF_TRAFFIC_BARRIER] = {"barrier", .own = WF_IN(SCALAR)}, // #157843
  [WF_TRAFFIC_PARAMETER_LOAD] = {"parameter", .own = WF_IN(PARAMETER_LOAD)},
  [WF_TRAFFIC_EXPORT_COLOUR] = {"export", .own = WF_IN(EXPORT_COLOUR)},
  [WF_TRAFFIC_EXPORT_POSITION] = {"export", .own = WF_IN(EXPORT_POSITION)},
  [WF_TRAFFIC_EXPORT_PARAMETER] = {"export", .own = WF_IN(EXPORT_PARAMETER)},
};
// clang-format on

static_assert(WF_COUNT(wf_traffic_rows) == WF_TRAFFIC_COUNT, "a row for each");
