// Naming the features that a program uses.
#include "generate/features.h"

#include "generate/sketch.h"

#include <string.h>

enum { FEW_ARRAYS = 4, NARROWEST_COUNTER = 7 };

static const char *const names[] = {
#define WF_FEATURE(enumerator, name, ...) [enumerator] = (name),
#define WF_OPERATION_FEATURE WF_FEATURE
#include "generate/features.inc"
    [WF_FEATURE_O0] = "-O0",
    [WF_FEATURE_O1] = "-O1",
    [WF_FEATURE_O3] = "-O3",
    [WF_FEATURE_GLOBAL_ISEL] = "-global-isel",
};

static_assert(WF_COUNT(names) == WF_FEATURE_COUNT, "a name for each");

static const uint64_t operation_features[WF_OPERATION_COUNT] = {
#define WF_FEATURE(...)
#define WF_OPERATION_FEATURE(enumerator, name, percent, operation, weight)     \
  [operation] = WF_FEATURE_BIT(enumerator),
#include "generate/features.inc"
};

const char *wf_feature_name(wf_feature feature) {
  assert(feature < WF_FEATURE_COUNT);
  return names[feature] ? names[feature]
                        : wf_form_name((int)feature - WF_FEATURE_FORM);
}

static uint64_t when(bool used, wf_feature feature) {
  return used ? WF_FEATURE_BIT(feature) : 0;
}

static bool has_scope(const wf_statement *statement) {
  return statement->ordering != WF_PLAIN || statement->available;
}

static uint64_t variant_features(const wf_statement *statement) {
  bool is_float = wf_is_float_rmw(statement->rmw);
  return when(statement->width && statement->width < WF_WORD_BYTES,
              WF_FEATURE_NARROW) |
         when(statement->width > WF_WORD_BYTES, WF_FEATURE_WIDE) |
         when(statement->rmw >= WF_RMW_NAND && !is_float, WF_FEATURE_RARE_RMW) |
         when(is_float, WF_FEATURE_FLOAT) |
         when(statement->weak || statement->has_success, WF_FEATURE_WEAK) |
         when(statement->operation == WF_DMA_ASYNC ||
                  statement->operation == WF_WAIT_ASYNCMARK,
              WF_FEATURE_ASYNC) |
         when(statement->tensor, WF_FEATURE_TENSOR) |
         when(wf_takes(statement->operation, WF_TAKES_BARRIER) &&
                  statement->count,
              WF_FEATURE_NAMED_BARRIER) |
         when(statement->available, WF_FEATURE_AV) |
         when(statement->av_none, WF_FEATURE_AV_NONE);
}

static uint64_t statement_features(const wf_statement *statement) {
  wf_operation operation = statement->operation;
  return operation_features[operation] | variant_features(statement) |
         when(has_scope(statement) && statement->scope < WF_WORKGROUP,
              WF_FEATURE_NARROW_SCOPE) |
         when(statement->scope == WF_CLUSTER, WF_FEATURE_CLUSTER) |
         when(statement->one_as, WF_FEATURE_ONE_AS) |
         when(statement->tag, WF_FEATURE_TAG) |
         when(statement->ordering == WF_UNORDERED, WF_FEATURE_UNORDERED) |
         when(statement->ordering == WF_SEQ_CST, WF_FEATURE_SEQ_CST) |
         when(wf_is_update(operation) && statement->result == WF_NO_REGISTER,
              WF_FEATURE_SILENT_RMW) |
         when(statement->pointer == WF_POINTER_FLAT, WF_FEATURE_FLAT) |
         when(statement->pointer == WF_POINTER_BUFFER, WF_FEATURE_BUFFER) |
         when(statement->pointer == WF_POINTER_UNIFORM, WF_FEATURE_UNIFORM) |
         when(statement->is_volatile, WF_FEATURE_VOLATILE) |
         when(statement->nontemporal, WF_FEATURE_NONTEMPORAL);
}

static uint64_t location_features(const wf_program *program) {
  uint64_t features = 0;
  int arrays[WF_MAX_THREADS] = {0};
  for (int location = 0; location < program->locations.count; location++) {
    uint32_t users = wf_users_of(program, location);
    features |=
        when(program->threads.count > 1 && __builtin_popcount(users) == 1,
             WF_FEATURE_UNRELATED) |
        when(program->locations.items[location].length, WF_FEATURE_ARRAY);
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
      when(program->has_clusters, WF_FEATURE_CLUSTERS) |
      WF_FEATURE_BIT(threads < 4 ? WF_FEATURE_ONE_THREAD + threads - 1
                                 : WF_FEATURE_FOUR_THREADS) |
      (uint64_t)program->form << WF_FEATURE_FORM;
  unsigned scopes = 0;
  for (int index = 0; index < threads; index++) {
    const wf_thread *thread = &program->threads.items[index];
    const wf_statement *statements = thread->statements.items;
    features |= when(thread->more_lanes, WF_FEATURE_LANES);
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
