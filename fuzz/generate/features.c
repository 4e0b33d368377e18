// Naming the features that a program uses.
#include "generate/features.h"

#include "generate/sketch.h"

#include <string.h>

enum { FEW_ARRAYS = 4, NARROWEST_COUNTER = 7 };

static const char *const names[WF_FEATURE_COUNT] = {
    [WF_FEATURE_ONE_THREAD] = "one thread",
    [WF_FEATURE_TWO_THREADS] = "two threads",
    [WF_FEATURE_THREE_THREADS] = "three threads",
    [WF_FEATURE_FOUR_THREADS] = "four threads or more",
    [WF_FEATURE_MIXED_SCOPES] = "mixed scopes",
    [WF_FEATURE_NARROW_SCOPE] = "wavefront or singlethread scope",
    [WF_FEATURE_CLUSTER] = "cluster scope",
    [WF_FEATURE_ONE_AS] = "one-as scope",
    [WF_FEATURE_TAG] = "synchronize-as tag",
    [WF_FEATURE_UNORDERED] = "unordered",
    [WF_FEATURE_SEQ_CST] = "seq_cst",
    [WF_FEATURE_FENCE] = "fence",
    [WF_FEATURE_BARRIER] = "barrier",
    [WF_FEATURE_RMW] = "atomicrmw",
    [WF_FEATURE_SILENT_RMW] = "atomic with an unused result",
    [WF_FEATURE_CMPXCHG] = "cmpxchg",
    [WF_FEATURE_LDS] = "LDS",
    [WF_FEATURE_MANY_ARRAYS] = "over four LDS arrays",
    [WF_FEATURE_DMA] = "LDS DMA",
    [WF_FEATURE_SAMPLE] = "sample",
    [WF_FEATURE_BVH] = "BVH",
    [WF_FEATURE_FLAT] = "flat pointer",
    [WF_FEATURE_BUFFER] = "buffer pointer",
    [WF_FEATURE_UNIFORM] = "uniform pointer",
    [WF_FEATURE_VOLATILE] = "volatile",
    [WF_FEATURE_NONTEMPORAL] = "nontemporal",
    [WF_FEATURE_CHOICE] = "uniform branch",
    [WF_FEATURE_VALUE_BRANCH] = "branch on a value",
    [WF_FEATURE_LOOP] = "loop",
    [WF_FEATURE_UNRELATED] = "unrelated access",
    [WF_FEATURE_SATURATION] = "long run of one access",
    [WF_FEATURE_SOFTWAIT] = "soft wait",
    [WF_FEATURE_O0] = "-O0",
    [WF_FEATURE_O1] = "-O1",
    [WF_FEATURE_O3] = "-O3",
    [WF_FEATURE_GLOBAL_ISEL] = "-global-isel",
};

const char *wf_feature_name(wf_feature feature) {
  return names[feature] ? names[feature]
                        : wf_form_name((int)feature - WF_FEATURE_FORM);
}

static uint64_t when(bool used, wf_feature feature) {
  return used ? WF_FEATURE_BIT(feature) : 0;
}

static bool has_scope(const wf_statement *statement) {
  return statement->ordering != WF_PLAIN;
}

static uint64_t statement_features(const wf_statement *statement) {
  wf_operation operation = statement->operation;
  bool updates = operation == WF_ATOMICRMW || operation == WF_CMPXCHG;
  return when(has_scope(statement) && statement->scope < WF_WORKGROUP,
              WF_FEATURE_NARROW_SCOPE) |
         when(statement->scope == WF_CLUSTER, WF_FEATURE_CLUSTER) |
         when(statement->one_as, WF_FEATURE_ONE_AS) |
         when(statement->tag, WF_FEATURE_TAG) |
         when(statement->ordering == WF_UNORDERED, WF_FEATURE_UNORDERED) |
         when(statement->ordering == WF_SEQ_CST, WF_FEATURE_SEQ_CST) |
         when(operation == WF_FENCE, WF_FEATURE_FENCE) |
         when(operation == WF_BARRIER, WF_FEATURE_BARRIER) |
         when(operation == WF_ATOMICRMW, WF_FEATURE_RMW) |
         when(updates && statement->result == WF_NO_REGISTER,
              WF_FEATURE_SILENT_RMW) |
         when(operation == WF_CMPXCHG, WF_FEATURE_CMPXCHG) |
         when(operation == WF_DMA, WF_FEATURE_DMA) |
         when(operation == WF_SAMPLE, WF_FEATURE_SAMPLE) |
         when(operation == WF_BVH, WF_FEATURE_BVH) |
         when(statement->pointer == WF_POINTER_FLAT, WF_FEATURE_FLAT) |
         when(statement->pointer == WF_POINTER_BUFFER, WF_FEATURE_BUFFER) |
         when(statement->pointer == WF_POINTER_UNIFORM, WF_FEATURE_UNIFORM) |
         when(statement->is_volatile, WF_FEATURE_VOLATILE) |
         when(statement->nontemporal, WF_FEATURE_NONTEMPORAL) |
         when(operation == WF_IF_CHOICE, WF_FEATURE_CHOICE) |
         when(operation == WF_IF, WF_FEATURE_VALUE_BRANCH) |
         when(operation == WF_REPEAT, WF_FEATURE_LOOP) |
         when(operation == WF_SOFTWAIT, WF_FEATURE_SOFTWAIT);
}

static uint64_t location_features(const wf_program *program) {
  uint64_t features = 0;
  int arrays[WF_MAX_THREADS] = {0};
  for (int location = 0; location < program->locations.count; location++) {
    uint32_t users = wf_users_of(program, location);
    features |=
        when(program->threads.count > 1 && __builtin_popcount(users) == 1,
             WF_FEATURE_UNRELATED);
    if (program->locations.items[location].space != WF_LOCAL)
      continue;
    for (int thread = 0; thread < program->threads.count; thread++)
      if (users >> thread & 1)
        features |= WF_FEATURE_BIT(WF_FEATURE_LDS) |
                    when(++arrays[thread] > FEW_ARRAYS, WF_FEATURE_MANY_ARRAYS);
  }
  return features;
}

uint64_t wf_program_features(const wf_program *program) {
  int threads = program->threads.count;
  uint64_t features =
      location_features(program) |
      WF_FEATURE_BIT(threads < 4 ? WF_FEATURE_ONE_THREAD + threads - 1
                                 : WF_FEATURE_FOUR_THREADS) |
      (uint64_t)program->form << WF_FEATURE_FORM;
  unsigned scopes = 0;
  for (int index = 0; index < threads; index++) {
    const wf_thread *thread = &program->threads.items[index];
    const wf_statement *statements = thread->statements.items;
    for (int i = 0, run = 0; i < thread->statements.count; i++) {
      bool repeats = i && wf_accesses_memory(&statements[i]) &&
                     statements[i].operation == statements[i - 1].operation;
      run = repeats ? run + 1 : 1;
      features |= statement_features(&statements[i]) |
                  when(run >= NARROWEST_COUNTER, WF_FEATURE_SATURATION);
      if (has_scope(&statements[i]))
        scopes |= 1U << statements[i].scope;
    }
  }
  for (wf_feature flag = WF_FEATURE_O0; flag <= WF_FEATURE_GLOBAL_ISEL; flag++)
    features |=
        when(program->llc_args && strstr(program->llc_args, names[flag]), flag);
  return features |
         when(__builtin_popcount(scopes) > 1, WF_FEATURE_MIXED_SCOPES);
}
