// Reading the traits off a program.
#include "reduce/traits.h"

#include <assert.h>

static const char *const trait_names[] = {
    [WF_TRAIT_RELAY] = "relay",
    [WF_TRAIT_BRANCH] = "branch",
    [WF_TRAIT_LOOP] = "loop",
    [WF_TRAIT_LANES] = "lanes",
    [WF_TRAIT_ARRAY] = "array",
    [WF_TRAIT_TAG] = "tag",
    [WF_TRAIT_ONE_AS] = "one-as",
    [WF_TRAIT_VOLATILE] = "volatile",
    [WF_TRAIT_NONTEMPORAL] = "nontemporal",
    [WF_TRAIT_WIDTH] = "width",
    [WF_TRAIT_AV] = "av",
    [WF_TRAIT_FLAT] = "flat",
    [WF_TRAIT_BUFFER] = "buffer",
    [WF_TRAIT_UNIFORM] = "uniform",
    [WF_TRAIT_DMA] = "dma",
    [WF_TRAIT_SAMPLE] = "sample",
    [WF_TRAIT_BVH] = "bvh",
    [WF_TRAIT_ASYNC_COPY] = "async",
};

static_assert(WF_COUNT(trait_names) == WF_TRAIT_COUNT, "a name for each trait");
static_assert(WF_TRAIT_COUNT <= 8 * sizeof(wf_traits), "a bit for each trait");

#define TRAIT(name) (1U << WF_TRAIT_##name)

static const wf_traits operation_traits[WF_OPERATION_COUNT] = {
    [WF_DMA] = TRAIT(DMA),          [WF_SAMPLE] = TRAIT(SAMPLE),
    [WF_BVH] = TRAIT(BVH),          [WF_IF] = TRAIT(BRANCH),
    [WF_IF_CHOICE] = TRAIT(BRANCH), [WF_REPEAT] = TRAIT(LOOP),
    [WF_DO] = TRAIT(LOOP),          [WF_DMA_ASYNC] = TRAIT(ASYNC_COPY),
};

static const wf_traits pointer_traits[WF_POINTER_COUNT] = {
    [WF_POINTER_FLAT] = TRAIT(FLAT),
    [WF_POINTER_BUFFER] = TRAIT(BUFFER),
    [WF_POINTER_UNIFORM] = TRAIT(UNIFORM),
};

static wf_traits statement_traits(const wf_statement *statement) {
  return operation_traits[statement->operation] |
         pointer_traits[statement->pointer] |
         (statement->tag ? TRAIT(TAG) : 0) |
         (statement->width ? TRAIT(WIDTH) : 0) |
         (statement->available || statement->av_none ? TRAIT(AV) : 0) |
         (statement->one_as ? TRAIT(ONE_AS) : 0) |
         (statement->is_volatile ? TRAIT(VOLATILE) : 0) |
         (statement->nontemporal ? TRAIT(NONTEMPORAL) : 0);
}

// A branch on the trip count only makes one trip differ from another, and so is
// part of its loop.
static bool tests_trip(const wf_thread *body, int index) {
  const wf_statement *branch = &body->statements.items[index];
  while (branch->operation == WF_IF && !branch->tests_lane && index--) {
    const wf_statement *earlier = &body->statements.items[index];
    if (earlier->result == branch->tested)
      return earlier->operation == WF_SET &&
             earlier->value.kind == WF_VALUE_TRIP;
  }
  return false;
}

wf_traits wf_traits_of(const wf_program *program, int faulty_thread) {
  wf_traits traits = program->threads.count > 2 ? TRAIT(RELAY) : 0;
  for (int i = 0; i < program->locations.count; i++)
    traits |= program->locations.items[i].length ? TRAIT(ARRAY) : 0;
  for (int thread = 0; thread < program->threads.count; thread++) {
    const wf_thread *body = &program->threads.items[thread];
    wf_traits counted = thread == faulty_thread ? ~0U : TRAIT(DMA) - 1;
    traits |= body->more_lanes ? TRAIT(LANES) : 0;
    for (int i = 0; i < body->statements.count; i++)
      if (!tests_trip(body, i))
        traits |= statement_traits(&body->statements.items[i]) & counted;
  }
  return traits;
}

const char *wf_trait_name(wf_trait trait) {
  return trait_names[trait];
}

int wf_count_statements(const wf_program *program) {
  int count = 0;
  for (int thread = 0; thread < program->threads.count; thread++) {
    const wf_thread *body = &program->threads.items[thread];
    for (int i = 0; i < body->statements.count; i++) {
      wf_operation operation = body->statements.items[i].operation;
      count += operation != WF_ELSE && operation != WF_END;
    }
  }
  return count;
}
