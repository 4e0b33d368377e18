// The features that a swarm turns on and off, other than IR forms and llc's
// flags. `percent` of swarms have one: the commonest sources of faults are on
// most often; those that slow a batch down or hide faults, least.
//
// WF_FEATURE(enumerator, name, percent)
// WF_OPERATION_FEATURE(enumerator, name, percent, operation, weight): that of
// having the operation. `weight` is its share among random accesses, where a
// load has 40 and a store 25.
WF_FEATURE(WF_FEATURE_ONE_THREAD, "one thread", 65)
WF_FEATURE(WF_FEATURE_TWO_THREADS, "two threads", 85)
WF_FEATURE(WF_FEATURE_THREE_THREADS, "three threads", 70)
WF_FEATURE(WF_FEATURE_FOUR_THREADS, "four threads or more", 30)
WF_FEATURE(WF_FEATURE_MIXED_SCOPES, "mixed scopes", 70)
WF_FEATURE(WF_FEATURE_NARROW_SCOPE, "wavefront or singlethread scope", 35)
WF_FEATURE(WF_FEATURE_CLUSTER, "cluster scope", 10)
WF_FEATURE(WF_FEATURE_ONE_AS, "one-as scope", 35)
WF_FEATURE(WF_FEATURE_TAG, "synchronize-as tag", 35)
WF_FEATURE(WF_FEATURE_UNORDERED, "unordered", 20)
WF_FEATURE(WF_FEATURE_SEQ_CST, "seq_cst", 50)
WF_OPERATION_FEATURE(WF_FEATURE_FENCE, "fence", 70, WF_FENCE, 0)
WF_OPERATION_FEATURE(WF_FEATURE_BARRIER, "barrier", 55, WF_BARRIER, 0)
WF_OPERATION_FEATURE(WF_FEATURE_RMW, "atomicrmw", 60, WF_ATOMICRMW, 12)
WF_FEATURE(WF_FEATURE_SILENT_RMW, "atomic with an unused result", 60)
WF_OPERATION_FEATURE(WF_FEATURE_CMPXCHG, "cmpxchg", 40, WF_CMPXCHG, 5)
WF_FEATURE(WF_FEATURE_LDS, "LDS", 80)
WF_FEATURE(WF_FEATURE_MANY_ARRAYS, "over four LDS arrays", 30)
WF_OPERATION_FEATURE(WF_FEATURE_DMA, "LDS DMA", 65, WF_DMA, 30)
WF_OPERATION_FEATURE(WF_FEATURE_SAMPLE, "sample", 35, WF_SAMPLE, 20)
WF_OPERATION_FEATURE(WF_FEATURE_BVH, "BVH", 25, WF_BVH, 15)
WF_FEATURE(WF_FEATURE_FLAT, "flat pointer", 45)
WF_FEATURE(WF_FEATURE_BUFFER, "buffer pointer", 45)
WF_FEATURE(WF_FEATURE_UNIFORM, "uniform pointer", 45)
WF_FEATURE(WF_FEATURE_VOLATILE, "volatile", 25)
WF_FEATURE(WF_FEATURE_NONTEMPORAL, "nontemporal", 25)
WF_OPERATION_FEATURE(WF_FEATURE_CHOICE, "uniform branch", 50, WF_IF_CHOICE, 0)
WF_OPERATION_FEATURE(WF_FEATURE_VALUE_BRANCH, "branch on a value", 35, WF_IF, 0)
WF_OPERATION_FEATURE(WF_FEATURE_LOOP, "loop", 50, WF_REPEAT, 0)
// One of several threads has a location to itself.
WF_FEATURE(WF_FEATURE_UNRELATED, "unrelated access", 55)
// It fills the narrowest counter.
WF_FEATURE(WF_FEATURE_SATURATION, "long run of one access", 15)
WF_OPERATION_FEATURE(WF_FEATURE_SOFTWAIT, "soft wait", 25, WF_SOFTWAIT, 0)

WF_OPERATION_FEATURE(WF_FEATURE_OWN_WAIT, "author's wait", 10, WF_WAIT, 0)
WF_OPERATION_FEATURE(WF_FEATURE_SPIN, "spin loop", 25, WF_DO, 0)
WF_OPERATION_FEATURE(WF_FEATURE_ARITHMETIC, "arithmetic", 15, WF_COMPUTE, 0)
WF_FEATURE(WF_FEATURE_ARRAY, "array", 20)
WF_FEATURE(WF_FEATURE_NARROW, "narrow access", 10)
WF_FEATURE(WF_FEATURE_WIDE, "wide access", 15)
WF_FEATURE(WF_FEATURE_RARE_RMW, "nand, wrapping or saturating update", 10)
WF_FEATURE(WF_FEATURE_FLOAT, "float update", 10)
WF_FEATURE(WF_FEATURE_WEAK, "weak cmpxchg, or its flag", 15)
WF_FEATURE(WF_FEATURE_LANES, "several lanes", 20)
WF_OPERATION_FEATURE(WF_FEATURE_SPLIT_BARRIER, "split barrier", 30,
                     WF_BARRIER_SIGNAL, 0)
WF_FEATURE(WF_FEATURE_CLUSTERS, "clusters", 30)
WF_OPERATION_FEATURE(WF_FEATURE_CLUSTER_BARRIER, "cluster barrier", 25,
                     WF_BARRIER_CLUSTER, 0)
WF_OPERATION_FEATURE(WF_FEATURE_ASYNC, "asynchronous copy or mark", 30,
                     WF_ASYNCMARK, 0)
WF_FEATURE(WF_FEATURE_TENSOR, "tensor copy", 0)
WF_FEATURE(WF_FEATURE_NAMED_BARRIER, "named barrier", 0)
WF_FEATURE(WF_FEATURE_AV, "av access", 15)
WF_FEATURE(WF_FEATURE_AV_NONE, "av(none)", 15)
#undef WF_FEATURE
#undef WF_OPERATION_FEATURE
