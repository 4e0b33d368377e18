// What a campaign is asked to do.
#ifndef WF_CAMPAIGN_OPTIONS_H
#define WF_CAMPAIGN_OPTIONS_H

#include "search/batch.h"

enum { WF_MAX_SHARDS = 1024 };

typedef enum wf_programs {
  WF_PROGRAMS_MEMORY, // litmus tests
  WF_PROGRAMS_ISA,    // kernels of IR and MIR
  WF_PROGRAMS_ALL
} wf_programs;

static inline const char *wf_programs_name(wf_programs programs) {
  return (const char *[]){"memory", "isa", "all"}[programs];
}

typedef struct wf_campaign_options {
  wf_targets targets;
  wf_programs programs;
  wf_backend_options backend;
  wf_backend_options baseline; // absent, if it names nothing
  wf_judge_options judge;
  int llvm_major;     // that programs are made for; the campaign fills it in
  const char *folder; // resumed, if it holds a campaign
  // Never resume: an earlier campaign moves to a subfolder, and one that is
  // still running makes this one take another name.
  bool fresh;
  const char *known;  // a path, or NULL
  const char *driver; // NULL is the builtin one; any other submits programs
  double seconds;     // 0 for no limit
  uint64_t runs;      // likewise
  uint64_t seed;
  bool seed_given;   // otherwise a resumed campaign keeps its own
  int shard, shards; // 0 of 0 is the whole search
  int jobs;
  bool differential;
  bool minimize_corpus; // replay the corpus, and drop what adds nothing
  // Unless it is NULL, it is shown each kernel's code, by several threads at
  // once.
  void (*observe_kernel)(void *observer, const wf_lowered_item *seen);
  void *observer;
} wf_campaign_options;

// Whether the program with this hash is the shard's to judge.
static inline bool wf_in_shard(uint64_t hash, int shard, int shards) {
  return shards < 2 || (hash >> 16) % (uint64_t)shards == (uint64_t)shard;
}

#endif
