// Each rule of the source model on a test that turns on it, under both solvers.
// The expected observations are model-labelled, from docs/models.md.
#include "program/litmus.h"
#include "program/to_graph.h"
#include "source/axioms.h"
#include "source/source.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct rule {
  const char *name;
  wf_observation expected;
  const char *threads, *condition;
  const char *flipped_by; // an assumption that changes the observation
} rule;

// clang-format off
#define P0(body) "P0 @ agent 0, wg 0 {" body "}"
#define NEAR(n, body) "P" #n " @ agent 0, wg 0 {" body "}"
#define FAR(n, body) "P" #n " @ agent 0, wg 1 {" body "}"
#define REMOTE(n, body) "P" #n " @ agent 1, wg 0 {" body "}"
#define STALE "1:r0=1 /\\ 1:r1=0"
#define BOTH_ZERO "0:r0=0 /\\ 1:r0=0"
#define UNDEF(what) what "=99"
#define SYNC "fence release workgroup; barrier; fence acquire workgroup;"
#define FENCED_MP(WHERE, data, flag, release, acquire)                         \
  P0("store " data ", 1; fence release " release ";"                           \
     "store monotonic " flag ", 1")                                            \
  WHERE(1, "r0 = load monotonic " flag "; fence acquire " acquire ";"          \
           "r1 = load " data), STALE
#define MP(WHERE, data, flag, release, acquire)                                \
  P0("store " data ", 1; store release " release " " flag ", 1")               \
  WHERE(1, "r0 = load acquire " acquire " " flag "; r1 = load " data), STALE
#define SB(WHERE, a, b, how)                                                   \
  P0("store " how " " a ", 1; r0 = load " how " " b)                           \
  WHERE(1, "store " how " " b ", 1; r0 = load " how " " a), BOTH_ZERO
#define FENCED_SB(WHERE, a, b, how)                                            \
  P0("store monotonic " a ", 1; fence " how "; r0 = load monotonic " b)        \
  WHERE(1, "store monotonic " b ", 1; fence " how "; r0 = load monotonic " a), \
  BOTH_ZERO
#define AFTER_DMA(between)                                                     \
  P0("dma l, one;" between "; store monotonic m, 1")                           \
  NEAR(1, "r0 = load acquire m; r1 = load l"), STALE
#define BEFORE_DMA(between)                                                    \
  P0("r0 = load l;" between "; dma l, one"), "0:r0=1"

#define IN(n, cluster, wg, body)                                               \
  "P" #n " @ agent 0, cluster " #cluster ", wg " #wg " {" body "}"
#define LANES(body) "P0 @ agent 0, wg 0, lanes 2 {" body "}"
#define AWAIT(how, flag) "do { r0 = load " how " " flag " } while r0 = 0;"
#define LOCKED(scope)                                                          \
  "do { r0 = atomicrmw xchg acquire " scope " y, 1 } while r0 != 0;"           \
  "r1 = load x; r2 = r1 + 1; store x, r2; store release " scope " y, 0"
#define SWAP_LOOP(weak)                                                        \
  "r0 = load monotonic x; do { r1 = r0 + 1; r0, r2 = cmpxchg " weak            \
  " monotonic monotonic x, r0, r1 } while r2 = 0"
#define TWO_MARKS "dma async l, one; asyncmark; dma async m, one; asyncmark;"
#define DONE "asyncmark; wait asyncmark(0);"
#define AV_MP(store, release, acquire, load)                                   \
  P0("store " store " x, 1; store release agent " release " y, 1")             \
  FAR(1, "r0 = load acquire agent " acquire " y; r1 = load " load " x"), STALE
#define NONE "av(none)"
#define SPLIT "barrier signal; barrier wait;"
#define NAMED "barrier signal 3; barrier wait 3;"
#define PAIR_AND_THIRD                                                         \
  P0("store l, 1; fence release workgroup;" NAMED)                             \
  NEAR(1, NAMED "fence acquire workgroup; r0 = load l")                        \
  NEAR(2, "fence acquire workgroup; r0 = load l")
#define CLUSTER_SYNC(scope)                                                    \
  "fence release " scope "; barrier cluster; fence acquire " scope ";"
#define RELAY(from, to, scope, acquire, release)                               \
  "r0 = load acquire " scope " " acquire " " from ";"                          \
  "if r0 = 1 { store release " release " " to ", 1 }"

static const rule rules[] = {
  // Orderings.
  {"release to acquire", WF_NEVER, MP(REMOTE, "x", "y", "", ""), 0},
  {"fence to fence", WF_NEVER, FENCED_MP(REMOTE, "x", "y", "", ""), 0},
  {"monotonic orders nothing", WF_SOMETIMES,
   P0("store monotonic x, 1; store monotonic y, 1")
   FAR(1, "r0 = load acquire y; r1 = load monotonic x"), STALE, 0},
  {"an unordered flag pairs no fences", WF_SOMETIMES,
   P0("store x, 1; fence release; store unordered y, 1")
   FAR(1, "r0 = load monotonic y; fence acquire; r1 = load x"), STALE, 0},
  {"a release sequence", WF_NEVER,
   P0("store x, 1; store release y, 2")
   FAR(1, "r0 = load acquire y; r1 = load x")
   FAR(2, "atomicrmw sub monotonic y, 1"), STALE, 0},
  {"a store ends a release sequence", WF_SOMETIMES,
   P0("store x, 1; store release y, 2; store monotonic y, 1")
   FAR(1, "r0 = load acquire y; r1 = load x"), STALE, 0},
  {"monotonic reads never go back", WF_NEVER,
   P0("store monotonic x, 1")
   FAR(1, "r0 = load monotonic x; r1 = load monotonic x"), STALE, 0},
  {"unordered reads may", WF_SOMETIMES,
   P0("store monotonic x, 1")
   FAR(1, "r0 = load unordered x; r1 = load unordered x"), STALE, 0},
  {"an unordered read is defined", WF_NEVER,
   P0("store unordered x, 1") FAR(1, "r0 = load unordered x"),
   UNDEF("1:r0"), 0},
  {"an unordered read sees no hidden write", WF_NEVER,
   P0("store unordered x, 1; r0 = load unordered x")
   FAR(1, "r0 = load unordered x"), "0:r0=0", 0},
  {"writes keep their order", WF_NEVER,
   P0("store monotonic x, 1; store monotonic x, 2")
   FAR(1, "store monotonic x, 3; r0 = load monotonic x"), "x=1", 0},
  {"some write is the last", WF_NEVER,
   P0("store monotonic x, 1") FAR(1, "store monotonic x, 2")
   FAR(2, "store monotonic x, 3"), "x=0", 0},
  {"RMWs do not read each other both ways", WF_NEVER,
   P0("r0 = atomicrmw xchg monotonic x, 1")
   FAR(1, "r0 = atomicrmw xchg monotonic x, 2"), "0:r0=2 /\\ 1:r0=1", 0},
  {"a release orders the writes to a cell", WF_NEVER,
   P0("store monotonic x, 1; store release y, 1")
   FAR(1, "r0 = load acquire y; store monotonic x, 2"), "1:r0=1 /\\ x=1", 0},
  {"no increment is lost", WF_ALWAYS,
   P0("repeat 2 { atomicrmw add monotonic x, 1 }")
   FAR(1, "repeat 2 { atomicrmw add monotonic x, trip }"), "x=5", 0},
  {"max is signed and umax is not", WF_ALWAYS,
   P0("atomicrmw max monotonic x, -1; atomicrmw umax monotonic y, -1")
   FAR(1, "atomicrmw max monotonic x, 1; atomicrmw umax monotonic y, 1"),
   "x=1 /\\ y=-1", 0},
  {"one cmpxchg wins", WF_ALWAYS,
   P0("r0 = cmpxchg monotonic monotonic x, 0, 1")
   FAR(1, "r0 = cmpxchg monotonic monotonic x, 0, 2"),
   "0:r0=0 /\\ 1:r0=1 /\\ x=1 \\/ 0:r0=2 /\\ 1:r0=0 /\\ x=2", 0},
  {"a failed cmpxchg has its failure ordering", WF_SOMETIMES,
   P0("store x, 1; store release y, 1")
   FAR(1, "r0 = cmpxchg acquire monotonic y, 7, 8; r1 = load x"), STALE, 0},
  {"which may acquire", WF_NEVER,
   P0("store x, 1; store release y, 1")
   FAR(1, "r0 = cmpxchg monotonic acquire y, 7, 8; r1 = load x"), STALE, 0},
  {"load buffering", WF_SOMETIMES,
   P0("r0 = load monotonic x; if r0 = 1 { store monotonic y, r0 }")
   FAR(1, "r0 = load monotonic y; store monotonic x, r0"),
   "0:r0=1 /\\ 1:r0=1", 0},
  {"no value from thin air", WF_NEVER,
   P0("r0 = load monotonic x; store monotonic y, r0")
   FAR(1, "r0 = load monotonic y; store monotonic x, r0"), "0:r0=42", 0},
  {"seq_cst accesses", WF_NEVER, SB(REMOTE, "x", "y", "seq_cst"), 0},
  {"seq_cst fences", WF_NEVER, FENCED_SB(REMOTE, "x", "y", "seq_cst"), 0},
  {"acq_rel fences", WF_SOMETIMES, FENCED_SB(NEAR, "x", "y", "acq_rel"), 0},

  // Scopes.
  {"scopes need not match", WF_NEVER, MP(FAR, "x", "y", "agent", "system"), 0},
  {"a cluster is the agent", WF_NEVER, MP(FAR, "x", "y", "cluster", "agent"), 0},
  {"a narrow release", WF_SOMETIMES, MP(FAR, "x", "y", "workgroup", ""), 0},
  {"a narrow acquire", WF_SOMETIMES, MP(REMOTE, "x", "y", "", "agent"), 0},
  {"each thread is a wave", WF_SOMETIMES,
   P0("store monotonic wavefront x, 1") NEAR(1, "r0 = load monotonic x"),
   UNDEF("1:r0"), 0},
  {"a narrow fence", WF_SOMETIMES,
   FENCED_MP(FAR, "x", "y", "workgroup", "agent"), 0},
  {"narrow seq_cst fences", WF_SOMETIMES,
   FENCED_SB(FAR, "x", "y", "seq_cst workgroup"), 0},
  {"a narrow flag", WF_SOMETIMES,
   FENCED_MP(FAR, "x", "workgroup y", "agent", "agent"),
   "narrow-flag-pairs-fences"},
  {"happens-before crosses scopes", WF_NEVER,
   P0("store x, 1; store release workgroup m, 1")
   FAR(1, "r0 = load acquire agent y; r1 = load x")
   NEAR(2, "r0 = load acquire workgroup m; store release agent y, r0"),
   STALE, 0},
  {"a local exists once in each workgroup", WF_ALWAYS,
   P0("store l, 1") FAR(1, "r0 = load l"), "1:r0=0 /\\ 0:[l]=1 /\\ 1:[l]=0", 0},
  {"seq_cst on a local stays in its workgroup", WF_SOMETIMES,
   P0("store seq_cst l, 1; store release x, 1")
   FAR(1, "r0 = load acquire x; fence seq_cst; r1 = load monotonic y")
   NEAR(2, "store seq_cst y, 1; r0 = load seq_cst l"),
   STALE " /\\ 2:r0=0", "lds-flag-keeps-scope"},

  // Address spaces.
  {"a local flag orders global data", WF_NEVER, MP(NEAR, "x", "m", "", ""), 0},
  {"one-as orders its own space", WF_NEVER,
   MP(FAR, "x", "y", "agent-one-as", "one-as"), 0},
  {"and not the other", WF_SOMETIMES, MP(NEAR, "l", "y", "one-as", "one-as"), 0},
  {"one-as at one end", WF_SOMETIMES, MP(NEAR, "x", "m", "one-as", ""),
   "mixed-one-as-orders-all"},
  {"a one-as fence orders each space", WF_NEVER,
   FENCED_MP(NEAR, "l", "m", "one-as", "one-as"), 0},
  {"but not across them", WF_SOMETIMES,
   FENCED_MP(NEAR, "l", "y", "one-as", "one-as"), 0},
  {"a tag limits the data", WF_SOMETIMES,
   FENCED_MP(NEAR, "x", "m", "as(local)", ""), 0},
  {"and not the flag", WF_NEVER,
   FENCED_MP(NEAR, "l", "y", "as(local)", "as(local)"), "no-tag-ignores-flag"},
  {"local fences leave global load buffering", WF_SOMETIMES,
   P0("r0 = load monotonic x; fence seq_cst as(local); store monotonic y, 1")
   NEAR(1, "r0 = load monotonic y; fence seq_cst as(local);"
           "store monotonic x, 1"), "0:r0=1 /\\ 1:r0=1", 0},
  {"seq_cst spans the spaces", WF_NEVER, SB(NEAR, "x", "l", "seq_cst"), 0},
  {"one-as seq_cst does not", WF_SOMETIMES,
   SB(NEAR, "x", "l", "seq_cst one-as"), 0},
  {"it holds in global", WF_NEVER, SB(FAR, "x", "y", "seq_cst one-as"), 0},
  {"and in local", WF_NEVER, FENCED_SB(NEAR, "l", "m", "seq_cst as(local)"), 0},

  // Barriers.
  {"a barrier with fences", WF_ALWAYS,
   P0("store x, 1;" SYNC) NEAR(1, SYNC "r0 = load x"), "1:r0=1", 0},
  {"a barrier alone", WF_SOMETIMES,
   P0("store monotonic x, 1; barrier")
   NEAR(1, "barrier; r0 = load monotonic x"), "1:r0=0", 0},
  {"another workgroup's barrier", WF_SOMETIMES,
   P0("store x, 1; fence release; barrier")
   FAR(1, "barrier; fence acquire; r0 = load x"), "1:r0=0", 0},
  {"a one-as fence at a barrier", WF_SOMETIMES,
   P0("store x, 1; fence release one-as; barrier")
   NEAR(1, SYNC "r0 = load x"), "1:r0=0", 0},
  {"barriers pair by count", WF_SOMETIMES,
   P0("barrier; store x, 1;" SYNC) NEAR(1, SYNC "r0 = load x"), "1:r0=0", 0},
  {"a later barrier will do", WF_NEVER,
   P0("store x, 1; fence release; barrier")
   NEAR(1, "repeat 3 { barrier } fence acquire; r0 = load x"), "1:r0=0", 0},
  {"ending is not arriving", WF_SOMETIMES,
   P0("store x, 1; fence release") NEAR(1, SYNC "r0 = load x"), "1:r0=0", 0},

  // Undef.
  {"a race spoils one read only", WF_NEVER,
   P0("store z, 1; store x, 1; store release y, 1")
   FAR(1, "r2 = load z; r0 = load acquire y; r1 = load x"), STALE, 0},
  {"undef spreads through memory", WF_SOMETIMES,
   P0("store x, 1") FAR(1, "r0 = load x; atomicrmw add monotonic y, r0"),
   UNDEF("y"), 0},
  {"racing stores leave undef", WF_SOMETIMES,
   P0("store x, 1") FAR(1, "store monotonic x, 1"), UNDEF("x"), 0},
  {"so do narrow atomic ones", WF_SOMETIMES,
   P0("store monotonic workgroup x, 1") FAR(1, "store monotonic x, 2"),
   UNDEF("x"), 0},
  {"a later store mends it", WF_ALWAYS,
   P0("store x, 1;" SYNC "store x, 3") NEAR(1, "store x, 2;" SYNC), "x=3", 0},
  {"a racing RMW reads undef", WF_SOMETIMES,
   P0("store x, 1") FAR(1, "r0 = atomicrmw xchg seq_cst x, 2"),
   UNDEF("1:r0"), 0},
  {"a plain read of two unordered writes", WF_SOMETIMES,
   P0("store monotonic x, 1;" SYNC "r0 = load x")
   NEAR(1, "store monotonic x, 2;" SYNC), UNDEF("0:r0"), 0},
  {"a plain store may set up an atomic", WF_NEVER,
   P0("store x, 1;" SYNC "r0 = load monotonic x")
   NEAR(1, SYNC "store monotonic x, 2"), UNDEF("0:r0"), 0},
  {"an atomic that is saved from a race is coherent", WF_NEVER,
   P0("r0 = load acquire z; r1 = load monotonic x; r2 = load monotonic x")
   FAR(1, "store x, 1; store release y, 1")
   FAR(2, "r0 = load acquire y; store release z, r0; store monotonic x, 2"),
   "0:r0=1 /\\ 0:r1=2 /\\ 0:r2=1", 0},
  {"a volatile flag races", WF_SOMETIMES,
   P0("store volatile x, 1") FAR(1, "r0 = load volatile x"), UNDEF("1:r0"), 0},
  {"a guarded read does not race", WF_NEVER,
   P0("store x, 1; store release y, 1")
   FAR(1, "r0 = load acquire y; if r0 = 1 { r1 = load x }"), UNDEF("1:r1"), 0},
  {"a branch on undef allows anything", WF_SOMETIMES,
   P0("store x, 1") FAR(1, "r0 = load x; if r0 = 1 { }"), UNDEF("z"), 0},
  {"no race causes itself", WF_ALWAYS,
   P0("r0 = load x; if r0 = 1 { store y, 1 }")
   FAR(1, "r0 = load y; if r0 = 1 { store x, 1 }"), BOTH_ZERO, 0},
  {"a sample of a constant", WF_ALWAYS, P0("r0 = sample one"), "0:r0=1", 0},
  {"a sample of what is written", WF_SOMETIMES,
   P0("store x, 1; fence seq_cst; r0 = bvh x"), UNDEF("0:r0"), 0},
  {"both ways of a choice", WF_SOMETIMES,
   P0("if choice { r0 = 1 } else { r0 = 2 }"), "0:r0=1", 0},
  {"one choice for every trip", WF_NEVER,
   P0("repeat 2 { if choice { atomicrmw add monotonic x, 1 } }"), "x=1", 0},

  // DMA.
  {"a wave sees its DMA", WF_ALWAYS, P0("dma l, one; r0 = load l"), "0:r0=1", 0},
  {"and overwrites it", WF_ALWAYS, P0("dma l, one; store l, 2"), "l=2", 0},
  {"a read, then a DMA", WF_SOMETIMES, BEFORE_DMA(""), "dma-after-lds=po"},
  {"with a wavefront release", WF_SOMETIMES,
   BEFORE_DMA("fence release wavefront"), "dma-after-lds=any-release"},
  {"with an acquire", WF_SOMETIMES, BEFORE_DMA("fence acquire"), 0},
  {"with a one-as release", WF_SOMETIMES, BEFORE_DMA("fence release one-as"), 0},
  {"a release does not order its own store", WF_SOMETIMES,
   P0("store release workgroup l, 2; dma l, one"), "l=2", "dma-after-lds=po"},
  {"with a workgroup release", WF_NEVER,
   BEFORE_DMA("fence release workgroup"), 0},
  {"another wave's read, then a DMA", WF_NEVER,
   P0("r0 = load l;" SYNC) NEAR(1, "barrier; fence acquire; dma l, one"),
   "0:r0=1", 0},
  {"a store, then a DMA from it", WF_ALWAYS,
   P0("store x, 5; dma l, x"), "l=5", "no-dma-after-store"},
  {"a DMA, then a store to its source", WF_ALWAYS,
   P0("dma l, x; store x, 5"), "l=0", "no-dma-before-store"},
  {"two DMAs", WF_ALWAYS, P0("dma l, x; dma l, one"), "l=1", "no-dma-after-dma"},
  {"a release publishes a DMA", WF_NEVER,
   AFTER_DMA("fence release workgroup as(local)"), 0},
  {"a wider one too", WF_NEVER, AFTER_DMA("fence release agent"), 0},
  {"a wavefront one does not", WF_SOMETIMES,
   AFTER_DMA("fence release wavefront"), 0},
  {"nor a global one", WF_SOMETIMES, AFTER_DMA("fence release as(global)"), 0},
  {"a global release and a DMA's read", WF_SOMETIMES,
   P0("dma l, x; fence release as(global); store monotonic y, 1")
   FAR(1, "r0 = load acquire y; if r0 = 1 { store x, 1 }"), "l=1",
   "global-release-orders-dma-read"},
  {"a DMA of racing data", WF_SOMETIMES,
   P0("dma l, x; r0 = load l") FAR(1, "store monotonic x, 1"),
   UNDEF("0:r0"), 0},

  // Spin loops.
  {"a spin ends on the flag", WF_ALWAYS,
   P0("store x, 1; store release y, 1")
   FAR(1, AWAIT("acquire", "y") "r1 = load x"), "1:r0=1 /\\ 1:r1=1", 0},
  {"a relaxed spin orders nothing", WF_SOMETIMES,
   P0("store x, 1; store release y, 1")
   FAR(1, AWAIT("monotonic", "y") "r1 = load x"), "1:r1=1", 0},
  {"a spin on a plain flag branches on undef", WF_SOMETIMES,
   P0("store y, 1") FAR(1, AWAIT("", "y")), UNDEF("z"), 0},
  {"undef may let another thread's spin end", WF_SOMETIMES,
   P0(AWAIT("acquire", "y"))
   FAR(1, "r0 = load x; if r0 = 1 { store release y, 1 }")
   FAR(2, "store x, 1"), UNDEF("z"), 0},
  {"a spin that never ends", WF_NO_RUN_ENDS,
   P0(AWAIT("acquire", "y")), "true", 0},
  {"a thread waits at a barrier for one that spins", WF_ALWAYS,
   P0("store x, 1;" AWAIT("acquire", "y") SYNC)
   NEAR(1, SYNC "r0 = load x; if r0 = 1 { store z, 1 }")
   FAR(2, "store release y, 1"), "z=1", 0},
  {"a lock", WF_ALWAYS,
   P0(LOCKED("")) FAR(1, LOCKED("")) REMOTE(2, LOCKED("")), "x=3", 0},
  {"a lock of too narrow a scope", WF_SOMETIMES,
   P0(LOCKED("workgroup")) FAR(1, LOCKED("workgroup")), "x=2", 0},
  {"compare-and-swap loops", WF_ALWAYS,
   P0(SWAP_LOOP("")) FAR(1, SWAP_LOOP("weak")), "x=2", 0},
  {"a failed trip that changes memory", WF_SOMETIMES,
   P0("do { r0 = atomicrmw add monotonic x, 1 } while r0 < 3")
   FAR(1, "r0 = load monotonic x"), "1:r0=3", 0},
  {"the trips that another thread waits for", WF_ALWAYS,
   P0(AWAIT("acquire", "y") "r1 = load monotonic x")
   FAR(1, "do { r0 = atomicrmw add monotonic x, 1 } while r0 < 3;"
          "store release y, 1"), "0:r1=4", 0},
  {"a failed trip that leaves a register", WF_SOMETIMES,
   P0("do { r0 = load monotonic y; if r0 = 0 { r1 = 5 } } while r0 = 0")
   FAR(1, "store monotonic y, 1"), "0:r1=5", 0},
  {"a loop that counts", WF_ALWAYS,
   P0("do { r0 = r0 + 1; store x, r0 } while r0 <= 39"), "x=40", 0},

  // Values, arrays and widths.
  {"unsigned tests", WF_ALWAYS,
   P0("r0 = load monotonic x; r1 = r0 - 1; if r1 > 5 { r2 = 1 }")
   FAR(1, "store monotonic x, 1"), "0:r0=0 /\\ 0:r2=1 \\/ 0:r0=1 /\\ 0:r2=0", 0},
  {"a false dependency", WF_SOMETIMES,
   P0("r0 = load monotonic x; r1 = r0 ^ r0; r2 = r1 + 1; store monotonic y, r2")
   FAR(1, "r0 = load monotonic y; store monotonic x, r0"), "0:r0=1", 0},
  {"an index is cut down to the array", WF_ALWAYS,
   P0("r0 = load monotonic x; store a[r0], 1") FAR(1, "store monotonic x, 9"),
   "0:r0=0 /\\ a[0]=1 /\\ a[3]=0 \\/ 0:r0=9 /\\ a[0]=0 /\\ a[3]=1", 0},
  {"narrow stores keep the other bytes", WF_ALWAYS,
   P0("store x, 0x11223344; store b16 x, 0x75566; store b8 x, 0x177;"
      "r0 = load b16 x"), "x=0x11225577 /\\ 0:r0=0x5577", 0},
  {"a narrow flag", WF_NEVER,
   P0("store x, 1; store b8 release y, 0x101")
   FAR(1, "r0 = load b8 acquire y; r1 = load x"), STALE " \\/ y=0x101", 0},
  {"a wide atomic is not torn", WF_NEVER,
   P0("store b64 monotonic a[0], 1") FAR(1, "r0 = load b64 monotonic a[0]"),
   STALE " \\/ 1:r0=0 /\\ 1:r1=1", 0},
  {"wide atomic stores have one order", WF_NEVER,
   P0("store b64 monotonic a[0], 1") FAR(1, "store b64 monotonic a[0], 2"),
   "a[0]=1 /\\ a[1]=2", 0},
  {"float updates", WF_ALWAYS,
   P0("atomicrmw fadd monotonic x, 1.5") FAR(1, "atomicrmw fsub monotonic x, 0.25")
   FAR(2, "atomicrmw fadd monotonic x, 1.0"), "x=2.25", 0},
  {"a counter that wraps", WF_ALWAYS,
   P0("repeat 2 { atomicrmw uinc_wrap monotonic x, 2 }")
   FAR(1, "repeat 2 { atomicrmw uinc_wrap monotonic x, 2 }"), "x=1", 0},
  {"a weak cmpxchg may fail", WF_SOMETIMES,
   P0("r0, r1 = cmpxchg weak seq_cst seq_cst x, 0, 1"), "0:r1=0 /\\ x=0", 0},
  {"the flag of one that races", WF_SOMETIMES,
   P0("r0, r1 = cmpxchg seq_cst seq_cst x, 0, 1") FAR(1, "store x, 0"),
   UNDEF("0:r1"), 0},
  {"a strong one may not", WF_ALWAYS,
   P0("r0, r1 = cmpxchg seq_cst seq_cst x, 0, 1"), "0:r1=1 /\\ x=1", 0},

  // Lanes.
  {"lanes draw different numbers", WF_NEVER,
   LANES("r0 = atomicrmw add monotonic wavefront x, 1"),
   "0.0:r0=0 /\\ 0.1:r0=0", 0},
  {"singlethread holds one lane", WF_SOMETIMES,
   LANES("r0 = atomicrmw add monotonic singlethread x, 1"), UNDEF("0.1:r0"), 0},
  {"lanes race", WF_SOMETIMES,
   LANES("if lane = 0 { store x, 1 }; r0 = load x"), UNDEF("0.1:r0"), 0},
  {"lanes meet at a barrier", WF_ALWAYS,
   LANES("store t[lane], lane;" SYNC "r1 = lane ^ 1; r0 = load t[r1]"),
   "0.0:r0=1 /\\ 0.1:r0=0", 0},

  // Marks and asynchronous copies.
  {"the older mark is removed", WF_ALWAYS,
   P0(TWO_MARKS "wait asyncmark(1); r0 = load l"), "0:r0=1", 0},
  {"the newer mark stays", WF_SOMETIMES,
   P0(TWO_MARKS "wait asyncmark(1); r0 = load m"), UNDEF("0:r0"), 0},
  {"a mark with no copy", WF_ALWAYS,
   P0("dma async l, one; asyncmark;" DONE "r0 = load l"), "0:r0=1", 0},
  {"a wait with no mark", WF_SOMETIMES,
   P0("dma async l, one; wait asyncmark(0); r0 = load l"), UNDEF("0:r0"), 0},
  {"no fence completes a copy", WF_SOMETIMES,
   P0("dma async l, one;" SYNC) NEAR(1, SYNC "r0 = load l"), UNDEF("1:r0"), 0},
  {"a copy is completed and then released", WF_ALWAYS,
   P0("dma async l, one;" DONE SYNC) NEAR(1, SYNC "r0 = load l"), "1:r0=1", 0},
  {"the author's wait promises nothing", WF_SOMETIMES,
   P0("dma async l, one; wait asynccnt(0); r0 = load l"), UNDEF("0:r0"), 0},
  {"a copy out reads until it completes", WF_SOMETIMES,
   P0("dma async x, l; store l, 2"), UNDEF("x"), 0},
  {"a store, a copy out, a wait and a store", WF_ALWAYS,
   P0("store l, 1; dma async x, l;" DONE "store l, 2"), "x=1",
   "no-dma-after-store"},
  {"a copy in, and then out", WF_ALWAYS,
   P0("dma async l, one;" DONE "dma async x, l"), "x=1", 0},
  {"marks complete tensor copies too", WF_ALWAYS,
   P0("dma tensor l, one;" DONE "dma tensor x, l"), "x=1", 0},
  {"two copies to one word", WF_SOMETIMES,
   P0("dma async l, x; dma async l, one"), UNDEF("l"), 0},
  {"a read, and a copy over it", WF_SOMETIMES,
   P0("r0 = load l; dma async m, x;" DONE "dma async l, one"), "0:r0=1",
   "dma-after-lds=po"},

  // Availability and visibility.
  {"av on both sides", WF_NEVER, AV_MP("av agent", NONE, NONE, "av agent"), 0},
  {"a plain store", WF_SOMETIMES, AV_MP("", NONE, NONE, "av agent"), 0},
  {"a plain load", WF_SOMETIMES, AV_MP("av agent", NONE, NONE, ""), 0},
  {"a narrow av store", WF_SOMETIMES,
   AV_MP("av workgroup", NONE, NONE, "av agent"), 0},
  {"which a release widens", WF_NEVER,
   AV_MP("av workgroup", "", NONE, "av agent"), 0},
  {"a narrow av load", WF_SOMETIMES,
   AV_MP("av agent", NONE, NONE, "av workgroup"), 0},
  {"an acquire makes visible", WF_NEVER, AV_MP("av agent", NONE, "", ""), 0},
  {"volatile is av", WF_NEVER, AV_MP("volatile", NONE, NONE, "volatile"), 0},
  {"LDS needs no av", WF_NEVER, MP(NEAR, "l", "y", NONE, NONE), 0},
  {"a write that is not available races with a later one", WF_SOMETIMES,
   P0("store x, 1; store release " NONE " y, 1")
   FAR(1, AWAIT("acquire", "y") "store x, 2"), "x=1", 0},
  {"another wave's release makes available", WF_NEVER,
   P0("store av workgroup x, 1; store release workgroup " NONE " z, 1")
   FAR(1, "r0 = load acquire agent y; r1 = load x")
   NEAR(2, RELAY("z", "y", "workgroup", NONE, "agent")), STALE, 0},
  {"but not what its workgroup lacks", WF_SOMETIMES,
   P0("store x, 1; store release workgroup " NONE " z, 1")
   FAR(1, "r0 = load acquire agent y; r1 = load x")
   NEAR(2, RELAY("z", "y", "workgroup", NONE, "agent")), STALE, 0},
  {"another wave's acquire makes visible", WF_NEVER,
   P0("store x, 1; store release agent z, 1")
   FAR(1, "r0 = load acquire workgroup " NONE " y; r1 = load av workgroup x")
   FAR(2, RELAY("z", "y", "agent", "", "workgroup " NONE)), STALE, 0},

  // Split barriers and clusters.
  {"a store before the signal", WF_ALWAYS,
   P0("store l, 1; fence release workgroup; barrier signal")
   NEAR(1, SPLIT "fence acquire workgroup; r0 = load l"), "1:r0=1", 0},
  {"a store after the signal", WF_SOMETIMES,
   P0("barrier signal; store l, 1; fence release workgroup; barrier wait")
   NEAR(1, SPLIT "fence acquire workgroup; r0 = load l"), UNDEF("1:r0"), 0},
  {"an acquire before the wait", WF_SOMETIMES,
   P0("store l, 1;" SYNC)
   NEAR(1, "barrier signal; fence acquire workgroup; barrier wait; r0 = load l"),
   UNDEF("1:r0"), 0},
  {"a named barrier's member", WF_ALWAYS, PAIR_AND_THIRD, "1:r0=1", 0},
  {"and a third wave", WF_SOMETIMES, PAIR_AND_THIRD, UNDEF("2:r0"), 0},
  {"a cluster's barrier", WF_ALWAYS,
   IN(0, 0, 0, "store x, 1;" CLUSTER_SYNC("cluster"))
   IN(1, 0, 1, CLUSTER_SYNC("cluster") "r0 = load x"), "1:r0=1", 0},
  {"with workgroup fences", WF_SOMETIMES,
   IN(0, 0, 0, "store x, 1;" CLUSTER_SYNC("workgroup"))
   IN(1, 0, 1, CLUSTER_SYNC("workgroup") "r0 = load x"), UNDEF("1:r0"), 0},
  {"in two clusters", WF_SOMETIMES,
   IN(0, 0, 0, "store x, 1;" CLUSTER_SYNC("agent"))
   IN(1, 1, 1, CLUSTER_SYNC("agent") "r0 = load x"), UNDEF("1:r0"), 0},
  {"a chain of barriers", WF_ALWAYS,
   IN(0, 0, 0, "store x, 1; fence release cluster; barrier")
   IN(1, 0, 1, "barrier cluster; fence acquire cluster; r0 = load x")
   IN(2, 0, 0, "barrier; barrier cluster"), "1:r0=1", 0},
  {"cluster scope within a cluster", WF_NEVER,
   MP(FAR, "x", "y", "cluster", "cluster"), 0},
  {"and between two", WF_SOMETIMES,
   IN(0, 0, 0, "store x, 1; store release cluster y, 1")
   IN(1, 1, 1, "r0 = load acquire cluster y; r1 = load x"), STALE, 0},
  {"and relayed", WF_NEVER,
   IN(0, 0, 0, "store x, 1; store release cluster z, 1")
   IN(1, 1, 1, "r0 = load acquire agent y; r1 = load x")
   IN(2, 0, 2, RELAY("z", "y", "cluster", "", "agent")), STALE, 0},
};
// clang-format on

static wf_program *read_threads(wf_arena *arena, const char *name,
                                const char *threads, const char *condition) {
  wf_error error;
  const char *text = wf_format(arena,
                               "AMDGPU t\n{ global x, y, z, one = 1, a[4]; "
                               "local l, m, t[2] }\n%s exists (%s)",
                               threads, condition);
  wf_program *program = wf_read_litmus(arena, name, text, &error);
  if (!program)
    fail_msg("%s", error.message);
  return program;
}

static wf_observation observe_program(wf_arena *arena,
                                      const wf_program *program,
                                      wf_source_options options) {
  const wf_launch *launch = wf_launch_program(arena, program);
  wf_allowed allowed;
  wf_observation observation;
  wf_error error;
  wf_proposition proposition = wf_program_proposition(arena, program, launch);
  if (!wf_source_observe(arena, launch, &proposition, &options, &allowed,
                         &observation, &error))
    fail_msg("%s: %s", program->name, error.message);
  if (observation != WF_NO_RUN_ENDS)
    assert_int_equal(allowed.used_z3, options.kind == WF_SOLVER_Z3);
  return observation;
}

static wf_observation observe(const rule *test, wf_source_options options) {
  wf_arena *arena = wf_arena_new();
  wf_program *program =
      read_threads(arena, test->name, test->threads, test->condition);
  program->name = test->name;
  wf_observation observation = observe_program(arena, program, options);
  wf_arena_free(arena);
  return observation;
}

static void check_rules(wf_solver_kind kind) {
  wf_solver *solver = wf_new_solver();
  int wrong = 0;
  for (const rule *test = rules; test < rules + WF_COUNT(rules); test++) {
    wf_source_options options = {.solver = solver, .kind = kind};
    wf_observation found = observe(test, options);
    bool flips = true;
    if (test->flipped_by) {
      wf_error error;
      assert_true(
          wf_parse_assumptions(test->flipped_by, &options.assumptions, &error));
      flips = observe(test, options) != found;
    }
    if (found != test->expected || !flips) {
      print_error("%s: %s%s\n", test->name, wf_observation_name(found),
                  flips ? "" : ", whatever its switch");
      wrong++;
    }
  }
  wf_free_solver(solver);
  assert_int_equal(wrong, 0);
}

static void the_native_solver_keeps_every_rule(void **unused) {
  (void)unused;
  check_rules(WF_SOLVER_NATIVE);
}

static void z3_keeps_every_rule(void **unused) {
  (void)unused;
  check_rules(WF_SOLVER_Z3);
}

static void dropping_any_axiom_flips_a_test(void **unused) {
  (void)unused;
  wf_solver *solver = wf_new_solver();
  for (int i = 0; wf_source_axiom_name(i); i++) {
    wf_source_options options = {.solver = solver,
                                 .kind = WF_SOLVER_Z3,
                                 .dropped_axiom = wf_source_axiom_name(i)};
    bool flipped = false;
    for (int j = 0; !flipped && j < WF_COUNT(rules); j++)
      flipped = observe(&rules[j], options) != rules[j].expected;
    if (!flipped)
      fail_msg("no test needs %s", options.dropped_axiom);
  }
  wf_free_solver(solver);
}

static void visibility_is_promised_to_inclusive_pairs(void **unused) {
  (void)unused;
  static const struct {
    const char *threads;
    bool promised;
  } pairs[] = {
      {P0("store monotonic agent x, 1") FAR(1, "r0 = load acquire x"), true},
      {P0("store volatile x, 1") REMOTE(1, "r0 = load volatile x"), true},
      {P0("store volatile x, 1") FAR(1, "r0 = load acquire workgroup x"),
       false},
      {P0("store unordered x, 1") FAR(1, "r0 = load monotonic x"), false},
      {P0("store monotonic x, 1") FAR(1, "r0 = load monotonic y"), false},
      {P0("store monotonic l, 1") FAR(1, "r0 = load monotonic l"), false},
      {P0("store monotonic x, 1") FAR(1, "dma volatile l, x"), false},
  };
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < WF_COUNT(pairs); i++) {
    wf_program *program = read_threads(arena, "pair", pairs[i].threads, "true");
    const wf_launch *launch = wf_launch_program(arena, program);
    wf_node_site sites[] = {{0, 0}, {1, 0}};
    for (int t = 0; t < 2; t++)
      while (!wf_node_accesses(wf_node_at(launch->graph, sites[t])))
        sites[t].node++;
    assert_int_equal(wf_source_promises_visibility(launch, sites[0], sites[1]),
                     pairs[i].promised);
  }
  wf_arena_free(arena);
}

// Every read may take any of the writes, and all give one outcome.
static void the_native_solver_hands_over_to_z3(void **unused) {
  (void)unused;
  wf_arena *arena = wf_arena_new();
  wf_program *program = read_threads(
      arena, "many",
      P0("repeat 6 { store unordered x, 0 }")
          FAR(1, "repeat 12 { r0 = load unordered x; r1 = r1 | r0 }"),
      "true");
  const wf_launch *launch = wf_launch_program(arena, program);
  wf_source_options options = {.solver = wf_new_solver()};
  wf_allowed allowed;
  wf_error error;
  assert_true(wf_source_outcomes(arena, launch, &options, &allowed, &error));
  assert_true(allowed.used_z3);
  assert_int_equal(allowed.outcomes.count, 1);

  wf_free_solver(options.solver);
  options = (wf_source_options){.seconds = 1e-9};
  assert_false(wf_source_outcomes(arena, launch, &options, &allowed, &error));
  assert_non_null(strstr(error.message, "limit"));
  wf_arena_free(arena);
}

static void what_cannot_be_unrolled_is_inconclusive(void **unused) {
  (void)unused;
  static const char *const cases[][2] = {
      {P0("do { r1 = r1 + 1; r0 = load monotonic y } while r0 = 0")
           FAR(1, "store monotonic y, 1"),
       "limit of 16 failed trips"},
      {P0("do { r0 = r0 + 2 } while r0 != 1"), "failed trips"},
      {P0("barrier; barrier cluster") NEAR(1, "barrier cluster; barrier"),
       "at a barrier for ever"},
      {P0(NAMED NAMED) NEAR(1, NAMED), "at a barrier for ever"}};
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < WF_COUNT(cases); i++) {
    const wf_launch *launch =
        wf_launch_program(arena, read_threads(arena, "t", cases[i][0], "true"));
    wf_allowed allowed;
    wf_error error;
    assert_false(wf_source_outcomes(arena, launch, &(wf_source_options){0},
                                    &allowed, &error));
    assert_non_null(strstr(error.message, cases[i][1]));
  }
  wf_arena_free(arena);
}

static void the_operators_of_c_mean_what_they_do_in_c(void **unused) {
  (void)unused;
  static const char *const cases[][2] = {
      {"int r0 = *x; r0 = *y - r0 * 3 + (r0 & 6 | 1 ^ 9);", "0:r0=25"},
      {"int r0 = *x < 1; int r1 = *u < 1; int r2 = 0 >= *x;",
       "0:r0=1 /\\ 0:r1=0 /\\ 0:r2=1"},
      {"int r0 = 0; if (*y > 4 && !(*x > 0) || atomic_exchange(y, 9)) r0 = "
       "-~*y;",
       "0:r0=6 /\\ y=5"},
      {"int r0 = 0; while (r0 <= 2) { r0++; *y = *y + r0; }", "y=11"},
      {"int r0 = 3; do r0 -= 2; while (r0 > 0);", "0:r0=-1"},
      {"int r0 = 1; atomic_store(a + r0, 7); a[0] = atomic_load(&a[1]) + 1;",
       "a[0]=8 /\\ a[1]=7"},
      {"atomic_fetch_max(u, 1); atomic_fetch_max(x, 1);", "u=-2 /\\ x=1"},
      {"while (!atomic_compare_exchange_weak(y, x, 1));", "y=1 /\\ x=5"}};
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < WF_COUNT(cases); i++) {
    wf_error error;
    const char *text =
        wf_format(arena,
                  "C t (alias) more words\n{ x = -2; y = 5; u = -2; int a[2] = "
                  "{0, 0}; }\n"
                  "P0 (int *x, int *y, unsigned *u, int *a) { %s } forall (%s)",
                  cases[i][0], cases[i][1]);
    const wf_program *program = wf_read_litmus(arena, "t", text, &error);
    if (!program)
      fail_msg("%s", error.message);
    if (observe_program(arena, program, (wf_source_options){0}) != WF_ALWAYS)
      fail_msg("not always true: %s", text);
  }
  wf_arena_free(arena);
}

// A relay of twenty has 2^19 ways through its branches, of which 20 can be
// taken.
static void a_flag_that_was_not_written_is_not_read(void **unused) {
  (void)unused;
  wf_arena *arena = wf_arena_new();
  wf_text text = {.arena = arena};
  wf_append(&text, "AMDGPU relay { global f[20] }" P0("store release f[0], 1"));
  for (int t = 1; t < 20; t++)
    wf_appendf(&text,
               "P%d @ agent 0, wg %d { r0 = load acquire f[%d]\n"
               "if r0 = 1 { store release f[%d], 1 } }",
               t, t, t - 1, t);
  wf_error error;
  const wf_program *program = wf_read_litmus(arena, "relay", text.data, &error);
  assert_non_null(program);
  wf_allowed allowed;
  assert_true(wf_source_outcomes(arena, wf_launch_program(arena, program),
                                 &(wf_source_options){0}, &allowed, &error));
  assert_int_equal(allowed.outcomes.count, 20);
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_native_solver_keeps_every_rule),
      cmocka_unit_test(z3_keeps_every_rule),
      cmocka_unit_test(dropping_any_axiom_flips_a_test),
      cmocka_unit_test(visibility_is_promised_to_inclusive_pairs),
      cmocka_unit_test(what_cannot_be_unrolled_is_inconclusive),
      cmocka_unit_test(the_operators_of_c_mean_what_they_do_in_c),
      cmocka_unit_test(a_flag_that_was_not_written_is_not_read),
      cmocka_unit_test(the_native_solver_hands_over_to_z3),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
