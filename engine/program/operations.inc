// The operations of litmus statements. operation.h includes this for the enum
// and explains the columns; operation.c includes it for the rows. Orderings are
// from the LangRef's pages for load, store, atomicrmw, cmpxchg and fence.
//
// Add a row at the end: its number is part of the hashes that campaigns store.

WF_OPERATION(WF_LOAD, "load", .node = WF_NODE_LOAD,
             .operands = WF_TAKES_VOLATILE | WF_TAKES_NONTEMPORAL |
                         WF_TAKES_POINTER | WF_TAKES_WIDTH,
             .result = WF_RESULT_REQUIRED,
             .effects = WF_DOES_READ,
             .orderings = WEAK | READING,
             ANY_ADDRESS)

WF_OPERATION(WF_STORE, "store", .node = WF_NODE_STORE,
             .operands = WF_TAKES_VOLATILE | WF_TAKES_NONTEMPORAL |
                         WF_TAKES_POINTER | WF_TAKES_VALUE | WF_TAKES_WIDTH,
             .effects = WF_DOES_WRITE,
             .orderings = WEAK | WRITING,
             ANY_ADDRESS)

WF_OPERATION(WF_ATOMICRMW, "atomicrmw", .node = WF_NODE_UPDATE,
             .operands = WF_TAKES_RMW | WF_TAKES_VOLATILE | WF_TAKES_POINTER |
                         WF_TAKES_VALUE,
             .result = WF_RESULT_OPTIONAL,
             .effects = WF_DOES_UPDATE,
             .orderings = UPDATING,
             ANY_ADDRESS)

WF_OPERATION(WF_CMPXCHG, "cmpxchg", .node = WF_NODE_COMPARE_SWAP,
             .operands = WF_TAKES_VOLATILE | WF_TAKES_POINTER |
                         WF_TAKES_EXPECTED | WF_TAKES_VALUE | WF_TAKES_WEAK,
             .result = WF_RESULT_OPTIONAL,
             .effects = WF_DOES_UPDATE,
             .orderings = UPDATING, .failure_orderings = READING,
             ANY_ADDRESS)

WF_OPERATION(WF_FENCE, "fence", .node = WF_NODE_FENCE,
             .operands = WF_TAKES_TAG,
             .effects = WF_DOES_ORDER,
             .orderings = UPDATING & ~BIT(WF_MONOTONIC))

WF_OPERATION(WF_DMA, "dma", .node = WF_NODE_COPY,
             .operands = WF_TAKES_VOLATILE | WF_TAKES_NONTEMPORAL |
                         WF_TAKES_DESTINATION | WF_TAKES_POINTER,
             .effects = WF_DOES_READ | WF_DOES_COPY | WF_DOES_LAG,
             .spaces = WF_GLOBAL,
             .pointers = ANY_POINTER & ~BIT(WF_POINTER_FLAT),
             .descriptor = WF_ARGUMENT_DMA,
             .needs = WF_HAS_LDS_DMA,
             .lacking = "synchronous LDS DMA, which only gfx9 and gfx10 have",
             .since = 15, .title = "LDS DMA")

WF_OPERATION(WF_BARRIER, "barrier", .node = WF_NODE_BARRIER,
             .effects = WF_DOES_MEET)

WF_OPERATION(WF_SAMPLE, "sample", .node = WF_NODE_IMAGE_LOAD,
             .operands = WF_TAKES_POINTER,
             .result = WF_RESULT_REQUIRED,
             .effects = WF_DOES_READ | WF_DOES_LAG,
             .spaces = WF_GLOBAL, .pointers = BIT(WF_POINTER_DIRECT),
             OWN_ARGUMENT(WF_ARGUMENT_IMAGE),
             .needs = WF_HAS_SAMPLER, .lacking = "image_sample_lz")

WF_OPERATION(WF_BVH, "bvh", .node = WF_NODE_IMAGE_LOAD,
             .operands = WF_TAKES_POINTER,
             .result = WF_RESULT_REQUIRED,
             .effects = WF_DOES_READ | WF_DOES_LAG,
             .spaces = WF_GLOBAL, .pointers = BIT(WF_POINTER_DIRECT),
             OWN_ARGUMENT(WF_ARGUMENT_BVH),
             .needs = WF_HAS_RAY_UNIT, .lacking = "BVH instructions")

WF_OPERATION(WF_USE, "use",
             .operands = WF_TAKES_REGISTER)

WF_OPERATION(WF_SET, "set", .spelling = "",
             .operands = WF_TAKES_VALUE,
             .result = WF_RESULT_REQUIRED)

WF_OPERATION(WF_SOFTWAIT, "softwait",
             .operands = WF_TAKES_WAIT,
             .since = WF_NOT_IN_IR)

WF_OPERATION(WF_IF, "if",
             .operands = WF_TAKES_TEST,
             .effects = WF_DOES_BRANCH)

// The Nth in a thread tests its choice N, which is the same on each trip.
WF_OPERATION(WF_IF_CHOICE, "if choice",
             .effects = WF_DOES_BRANCH,
             OWN_ARGUMENT(WF_ARGUMENT_CHOICE))

WF_OPERATION(WF_ELSE, "else", .spelling = "} else {",
             .effects = WF_DOES_CLOSE)

WF_OPERATION(WF_REPEAT, "repeat",
             .operands = WF_TAKES_TRIPS,
             .effects = WF_DOES_LOOP,
             OWN_ARGUMENT(WF_ARGUMENT_COUNT))

WF_OPERATION(WF_END, "end", .spelling = "}",
             .effects = WF_DOES_CLOSE)

// Its test is made at its `end`, and goes round again if it holds.
WF_OPERATION(WF_DO, "do",
             .operands = WF_TAKES_TEST,
             .effects = WF_DOES_LOOP)

WF_OPERATION(WF_COMPUTE, "compute", .spelling = "",
             .operands = WF_TAKES_SUM,
             .result = WF_RESULT_REQUIRED)

// The author's own, which no pass may weaken.
WF_OPERATION(WF_WAIT, "wait",
             .operands = WF_TAKES_WAIT)

// From a global to a local, or on gfx1250 from a local to a global.
WF_OPERATION(WF_DMA_ASYNC, "dma async", .node = WF_NODE_COPY,
             .operands = WF_TAKES_DESTINATION | WF_TAKES_POINTER,
             .effects = WF_DOES_READ | WF_DOES_COPY | WF_DOES_LAG,
             .spaces = WF_GLOBAL | WF_LOCAL,
             .pointers = ANY_POINTER & ~BIT(WF_POINTER_FLAT),
             .descriptor = WF_ARGUMENT_DMA)

WF_OPERATION(WF_ASYNCMARK, "asyncmark", .node = WF_NODE_MARK,
             .since = 23, .title = "asyncmark")

WF_OPERATION(WF_WAIT_ASYNCMARK, "wait asyncmark", .node = WF_NODE_WAIT_MARK,
             .operands = WF_TAKES_MARKS,
             .since = 23, .title = "asyncmark")

WF_OPERATION(WF_BARRIER_SIGNAL, "barrier signal", .node = WF_NODE_BARRIER,
             .operands = WF_TAKES_BARRIER,
             .effects = WF_DOES_MEET,
             .needs = WF_HAS_SPLIT_BARRIER,
             .lacking = "split barrier, which starts with gfx12",
             .since = 18, .title = "a split barrier")

WF_OPERATION(WF_BARRIER_WAIT, "barrier wait", .node = WF_NODE_BARRIER,
             .operands = WF_TAKES_BARRIER,
             .effects = WF_DOES_MEET,
             .needs = WF_HAS_SPLIT_BARRIER,
             .lacking = "split barrier, which starts with gfx12",
             .since = 18, .title = "a split barrier")

WF_OPERATION(WF_BARRIER_CLUSTER, "barrier cluster", .node = WF_NODE_BARRIER,
             .effects = WF_DOES_MEET,
             .needs = WF_HAS_CLUSTERS,
             .lacking = "cluster barrier, which starts with gfx1250",
             .since = 22, .title = "the cluster barrier")

#undef WF_OPERATION
