// A deed is confirmed if the code is right for the source as the deed left it,
// or if a symptom goes when its pass is switched off. Only where llc allows
// neither is a deed blamed on its own showing.
#include "blame/early.h"

#include "reports/prose.h"

#include <string.h>

enum { ROUND_LIMIT = 4 };

// How to do without a pass. Since release 22, -opt-disable serves for others.
static const struct {
  const char *pass, *flags[3];
} switches[] = {
    {"load-store-vectorizer", {"-amdgpu-load-store-vectorizer=0"}},
    {"machine-sink", {"-disable-machine-sink"}},
    {"postra-machine-sink", {"-disable-postra-machine-sink"}},
    {"machine-cse", {"-disable-machine-cse"}},
    {"early-machinelicm", {"-disable-machine-licm"}},
    {"machinelicm", {"-disable-postra-machine-licm"}},
    // Block placement merges tails too.
    {"branch-folder", {"-disable-branch-fold", "-enable-tail-merge=0"}},
    {"block-placement", {"-enable-tail-merge=0"}},
    {"codegenprepare", {"-disable-cgp"}},
    // The second scheduler would do what the first did.
    {"machine-scheduler", {"-enable-misched=0", "-enable-post-misched=0"}},
    {"postmisched", {"-enable-post-misched=0"}},
};

// A pass, with its deeds that matter most.
typedef struct suspect {
  const char *pass;
  // A pass that no dump accuses is only SUPPOSED. One that TIDIES removes an
  // access that it may, which can give a later pass its chance.
  enum { MISCOMPILES, FORBIDDEN, SUPPOSED, DOUBTFUL, TIDIES, RANK_COUNT } rank;
  wf_kernel_deeds deeds;
  const char *flags[3]; // that switch it off; none if llc has no way
  const char *ir;       // or else IR that gives it no cause to act
  const char *excuse;   // a sentence on why it acted, or NULL
  bool tried;
  wf_build build;      // with those flags
  wf_symptoms without; // undecided if they change nothing
} suspect;

typedef WF_LIST(suspect) suspects;

static const char *cite_deed(const wf_deed *deed) {
  if (strstr(deed->words, "volatile"))
    return "LangRef, \"Volatile Memory Accesses\": neither their number nor "
           "their order may change.";
  if (deed->kind == WF_DEED_MISCOMPILES)
    return "LangRef: the code does not compute what its IR does.";
  if (deed->suspect &&
      (deed->kind == WF_DEED_MOVES || deed->kind == WF_DEED_REMOVES))
    return "AMDGPUUsage, \"AMDHSA Memory Model Single Thread Optimization "
           "Constraints\": no access moves before an acquire or after a "
           "release.";
  return "LangRef, \"Memory Model for Concurrent Operations\".";
}

static wf_blame blame_deed(wf_arena *arena, const wf_kernel_deed *each,
                           const char *confirmation) {
  const wf_deed *deed = &each->deed;
  const char *fault = wf_format(arena, "%s %s", deed->pass, deed->words);
  return (wf_blame){.kind = WF_BLAME_DEED,
                    .pass = deed->pass,
                    .fault = fault,
                    .evidence = wf_format(arena, "In llc's dumps, %s. %s",
                                          fault, confirmation),
                    .rule = cite_deed(deed),
                    .site = {each->kernel >= 0, each->kernel,
                             deed->kind == WF_DEED_MISCOMPILES}};
}

static wf_kernel_deeds gather_deeds(wf_pass_inquiry *inquiry,
                                    const wf_inspection *inspection,
                                    const char *prefix) {
  const wf_blame_query *query = inquiry->query;
  wf_arena *arena = inquiry->scratch;
  wf_kernel_deeds all = {0};
  for (int k = 0; k < query->kernels.count; k++)
    for (int f = 0; f < query->code[k].count; f++) {
      wf_deeds deeds = wf_inspected_deeds(
          arena, inspection,
          wf_format(arena, "%s%s", prefix, query->code[k].functions[f].name));
      for (int i = 0; i < deeds.count; i++) {
        wf_kernel_deed each = {k, deeds.items[i]};
        if (!query->concerns || query->concerns(query->context, &each))
          *WF_PUSH(arena, &all) = each;
      }
    }
  return all;
}

// ---- Excusing deeds

typedef struct excuses {
  wf_pass_inquiry *inquiry;
  wf_kernel_deeds earlier, offered;
} excuses;

static void excuse(const excuses *work, uint64_t chosen) {
  wf_pass_inquiry *inquiry = work->inquiry;
  inquiry->excused = work->earlier;
  inquiry->excused.capacity = inquiry->excused.count; // so that it is copied
  for (int i = 0; i < work->offered.count; i++)
    if (chosen >> i & 1)
      *WF_PUSH(inquiry->scratch, &inquiry->excused) = work->offered.items[i];
}

static wf_symptoms try_excuses(void *context, uint64_t chosen) {
  const excuses *work = context;
  excuse(work, chosen);
  return wf_judge_mended(work->inquiry, &work->inquiry->build);
}

static bool is_excused(const wf_pass_inquiry *inquiry,
                       const wf_kernel_deed *each) {
  for (int i = 0; i < inquiry->excused.count; i++) {
    const wf_kernel_deed *other = &inquiry->excused.items[i];
    if (other->kernel == each->kernel && other->deed.kind == each->deed.kind &&
        other->deed.operations[0] == each->deed.operations[0])
      return true;
  }
  return false;
}

static void blame_weakenings(wf_pass_inquiry *inquiry,
                             const wf_kernel_deeds *deeds) {
  excuses work = {.inquiry = inquiry, .earlier = inquiry->excused};
  for (int i = 0; i < deeds->count; i++) {
    const wf_kernel_deed *each = &deeds->items[i];
    if (each->deed.kind <= WF_DEED_DROPS_VOLATILE &&
        each->deed.operations[0] >= 0 && !is_excused(inquiry, each) &&
        work.offered.count < WF_REMEDY_LIMIT)
      *WF_PUSH(inquiry->scratch, &work.offered) = *each;
  }
  wf_cure cure =
      wf_find_cure(&inquiry->left, work.offered.count, try_excuses, &work);
  for (int i = 0; i < work.offered.count; i++)
    if (cure.needed >> i & 1)
      wf_diagnose(inquiry->arena, &inquiry->diagnoses, &cure.without[i],
                  &cure.left,
                  blame_deed(inquiry->scratch, &work.offered.items[i],
                             "The fault goes if the source is read as this "
                             "pass leaves it."));
  excuse(&work, cure.needed ? UINT64_MAX : 0);
  if (cure.needed)
    inquiry->left = cure.left;
}

// ---- Switching passes off

static bool has_wrong_code(const wf_symptoms *symptoms) {
  for (int i = 0; i < symptoms->list.count; i++)
    if (symptoms->list.items[i].kind == WF_SYMPTOM_WRONG_CODE)
      return true;
  return false;
}

static bool uses_global_isel(const wf_strings *flags) {
  bool used = false;
  for (int i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i] + strspn(flags->items[i], "-");
    if (strcmp(flag, "global-isel") == 0 ||
        wf_starts_with(flag, "global-isel="))
      used = !wf_ends_with(flag, "=0") && !wf_ends_with(flag, "=false");
  }
  return used;
}

static void choose_switch(const wf_pass_inquiry *inquiry, suspect *who) {
  const wf_deed *deed = &who->deeds.items->deed;
  if (who->rank == MISCOMPILES) {
    if (deed->operations[0] < 0 && uses_global_isel(&inquiry->build.flags) &&
        !strstr(deed->words, "address") && !strstr(deed->words, "poison"))
      who->flags[0] = "-global-isel=0";
    return;
  }
  for (int i = 0; i < WF_COUNT(switches); i++)
    if (strcmp(switches[i].pass, who->pass) == 0)
      memcpy(who->flags, switches[i].flags, sizeof who->flags);
  // A pass over loops is known there by its title.
  if (!who->flags[0] && inquiry->query->llc->major >= 22)
    who->flags[0] = wf_format(
        inquiry->scratch, "-opt-disable=%s",
        strstr(deed->title, "Loop ") == deed->title ? deed->title : who->pass);
}

static bool joins_ends(const wf_blame_query *query, const wf_deed *deed) {
  const int *ends = query->lines.items;
  return query->lines.count == 2 &&
         ((deed->lines[0] == ends[0] && deed->lines[1] == ends[1]) ||
          (deed->lines[0] == ends[1] && deed->lines[1] == ends[0]));
}

static void add_suspects(wf_pass_inquiry *inquiry, const wf_kernel_deeds *deeds,
                         suspects *all) {
  int first = all->count;
  for (int i = 0; i < deeds->count; i++) {
    const wf_kernel_deed *each = &deeds->items[i];
    unsigned rank =
        each->deed.kind == WF_DEED_MISCOMPILES ? MISCOMPILES
        : each->deed.suspect || joins_ends(inquiry->query, &each->deed)
            ? FORBIDDEN
        : each->deed.kind == WF_DEED_REMOVES ? TIDIES
                                             : DOUBTFUL;
    if (is_excused(inquiry, each) ||
        (rank == MISCOMPILES && !has_wrong_code(&inquiry->left)))
      continue;
    int at = first;
    while (at < all->count && strcmp(all->items[at].pass, each->deed.pass) != 0)
      at++;
    if (at == all->count)
      WF_PUSH(inquiry->scratch, all)->rank = RANK_COUNT;
    suspect *who = &all->items[at];
    if (rank < who->rank)
      *who = (suspect){.pass = each->deed.pass, .rank = rank};
    if (rank == who->rank)
      *WF_PUSH(inquiry->scratch, &who->deeds) = *each;
  }
  for (int i = first; i < all->count; i++)
    choose_switch(inquiry, &all->items[i]);
}

// Each kernel starts by clobbering memory, so that no load of it can be scalar.
static const char *with_clobbers(wf_arena *arena, const char *ir) {
  wf_strings lines = wf_split_lines(arena, ir);
  wf_text text = {.arena = arena};
  bool due = false;
  for (int i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (due && line[strcspn(line, ": \t")] != ':') {
      wf_append(&text, "  call void asm sideeffect \"\", \"~{memory}\"()\n");
      due = false;
    }
    wf_appendf(&text, "%s\n", line);
    due |= wf_starts_with(line, "define ") && strstr(line, "amdgpu_kernel") &&
           wf_ends_with(line, "{");
  }
  return wf_text_string(&text);
}

static void suppose(wf_pass_inquiry *inquiry, suspect who, const char *words,
                    suspects *all) {
  who.rank = SUPPOSED;
  *WF_PUSH(inquiry->scratch, &who.deeds) = (wf_kernel_deed){
      .kernel = -1, .deed = {.pass = who.pass, .words = words}};
  *WF_PUSH(inquiry->scratch, all) = who;
}

// Only the selector makes a load scalar, so no dump is needed to say who did.
static void add_scalar_suspect(wf_pass_inquiry *inquiry, suspects *all) {
  const wf_build *build = &inquiry->build;
  bool scalar = false;
  for (int f = 0; f < build->functions.count; f++) {
    const wf_machine_function *before =
        build->functions.items[f].overlay.before;
    for (int b = 0; b < before->blocks.count; b++) {
      const wf_machine_instructions *list =
          &before->blocks.items[b].instructions;
      for (int i = 0; i < list->count; i++)
        scalar |= list->items[i]->kind == WF_MACHINE_ACCESS &&
                  list->items[i]->access.unit == WF_UNIT_SMEM &&
                  !list->items[i]->access.invariant;
    }
  }
  if (!scalar)
    return;
  suspect who = {.pass = "amdgpu-isel",
                 .flags = {"-amdgpu-scalarize-global-loads=0"}};
  if (uses_global_isel(&build->flags)) // which does not heed that flag
    who = (suspect){.pass = "regbankselect",
                    .ir = with_clobbers(inquiry->scratch, build->ir)};
  who.excuse = "It takes the word of amdgpu-annotate-uniform that nothing "
               "clobbers the load.";
  suppose(inquiry, who, "makes a load scalar", all);
}

// A dump does not show how many lanes make an access.
static void add_lane_suspect(wf_pass_inquiry *inquiry, suspects *all) {
  if (has_wrong_code(&inquiry->left) &&
      strstr(inquiry->build.ir, "atomicrmw volatile"))
    suppose(inquiry,
            (suspect){.pass = "amdgpu-atomic-optimizer",
                      .flags = {"-amdgpu-atomic-optimizer-strategy=None"}},
            "merges the lanes of a volatile update", all);
}

static bool has_same_code(const wf_pass_inquiry *inquiry,
                          const wf_build *build) {
  for (int k = 0; k < inquiry->query->kernels.count; k++)
    if (wf_hash_code(&build->code[k]) != wf_hash_code(&inquiry->build.code[k]))
      return false;
  return true;
}

static void try_without(wf_pass_inquiry *inquiry, suspect *who) {
  const wf_blame_query *query = inquiry->query;
  who->tried = true;
  who->without = (wf_symptoms){.undecided = true};
  if (!who->flags[0] && !who->ir)
    return;
  const char *ir = who->ir ? who->ir : inquiry->build.ir;
  wf_strings flags =
      wf_with_flags(inquiry->scratch, &inquiry->build.flags, who->flags);
  who->build = wf_build_with(inquiry, &flags, ir);
  if (!who->build.code || has_same_code(inquiry, &who->build))
    return;
  who->without = wf_judge_build(inquiry, &who->build, &(wf_missing_steps){0});
  if (!who->without.list.count)
    return;
  wf_inspection inspection = wf_stop_llc(inquiry->scratch, query->llc, &flags,
                                         ir, "-stop-before=" WF_LEGALIZER_PASS);
  wf_lay_build(inquiry, &who->build, &inspection, "");
  who->without = wf_judge_mended(inquiry, &who->build);
}

static void convict(wf_pass_inquiry *inquiry, const suspect *who) {
  wf_arena *arena = inquiry->scratch;
  bool confirmed = !who->without.undecided;
  wf_symptoms left = confirmed ? who->without : (wf_symptoms){0};
  wf_text flags = {.arena = arena};
  for (const char *const *flag = who->flags; *flag; flag++) {
    wf_append(&flags, flags.length ? " " : "");
    wf_append_shell_word(&flags, *flag);
  }
  const char *confirmation =
      !confirmed ? "This llc cannot do without the pass, so that is not "
                   "confirmed."
      : who->ir  ? "The fault goes if the kernel starts by clobbering memory."
                 : wf_format(arena, "The fault goes with `%s`.", flags.data);
  if (who->excuse)
    confirmation = wf_format(arena, "%s %s", who->excuse, confirmation);
  wf_strings told = {0};
  for (int i = 0; i < who->deeds.count; i++) {
    const wf_deed *deed = &who->deeds.items[i].deed;
    if (wf_has_word(&told, deed->words))
      continue;
    *WF_PUSH(arena, &told) = deed->words;
    wf_diagnose(inquiry->arena, &inquiry->diagnoses, &inquiry->left, &left,
                blame_deed(arena, &who->deeds.items[i], confirmation));
  }
  inquiry->left = left;
  if (confirmed)
    inquiry->build = who->build;
}

typedef enum proof {
  CURED,    // a symptom goes, and none comes
  RELIEVED, // a symptom goes
  UNTESTED, // llc has no way to tell
} proof;

static bool convict_one(wf_pass_inquiry *inquiry, suspects *all, proof enough) {
  for (unsigned rank = 0; rank < RANK_COUNT; rank++)
    for (suspect *who = all->items; who < all->items + all->count; who++) {
      if (who->rank != rank)
        continue;
      if (!who->tried)
        try_without(inquiry, who);
      bool guilty =
          who->without.undecided
              ? (enough == UNTESTED && rank != SUPPOSED) || rank == MISCOMPILES
              : wf_relieves(&inquiry->left, &who->without) &&
                    (enough > CURED || rank == MISCOMPILES ||
                     wf_no_worse(&inquiry->left, &who->without));
      if (guilty) {
        convict(inquiry, who);
        return true;
      }
    }
  return false;
}

static bool blame_any_pass(wf_pass_inquiry *inquiry) {
  const wf_blame_query *query = inquiry->query;
  wf_inspection thorough =
      wf_inspect(inquiry->scratch, query->llc, &inquiry->build.flags,
                 inquiry->build.ir, true);
  wf_heed_status(inquiry, thorough.status);
  wf_kernel_deeds deeds = gather_deeds(inquiry, &thorough, "");
  blame_weakenings(inquiry, &deeds);
  if (!inquiry->left.list.count)
    return true;
  suspects all = {0};
  add_suspects(inquiry, &deeds, &all);
  add_lane_suspect(inquiry, &all);
  add_scalar_suspect(inquiry, &all);
  return convict_one(inquiry, &all, CURED) ||
         convict_one(inquiry, &all, RELIEVED) ||
         convict_one(inquiry, &all, UNTESTED);
}

void wf_blame_early_passes(wf_pass_inquiry *inquiry, const wf_inspection *quick,
                           const char *prefix) {
  if (!inquiry->left.list.count)
    return;
  wf_kernel_deeds deeds = gather_deeds(inquiry, quick, prefix);
  blame_weakenings(inquiry, &deeds);
  suspects likely = {0};
  if (inquiry->left.list.count && !has_wrong_code(&inquiry->left))
    add_scalar_suspect(inquiry, &likely);
  convict_one(inquiry, &likely, CURED);
  for (int round = 0; round < ROUND_LIMIT && inquiry->left.list.count &&
                      !inquiry->cut_short && blame_any_pass(inquiry);)
    round++;
}
