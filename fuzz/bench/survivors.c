// Reads the survivors' file, and looks mutants up in it.
#include "bench/survivors.h"

#include "base/file.h"
#include "rules/tree.h"

#include <assert.h>
#include <string.h>

enum { SIZE_LIMIT = 1 << 20 };

static bool read_targets(wf_arena *arena, const char *mutant,
                         const wf_yaml *targets, wf_survivors *survivors,
                         wf_error *error) {
  for (int i = 0; i < wf_yaml_count(targets); i++) {
    const wf_yaml *item = wf_yaml_item(targets, i);
    wf_survivor survivor = {.mutant = mutant,
                            .reason = survivors->reasons.count - 1};
    wf_error cause;
    if (!wf_expect_scalar(item, "a target", error))
      return false;
    if (!wf_parse_target(item->text, &survivor.target, &cause))
      return WF_FAIL_AT_SITE(error, item->site, "%s", cause.message);
    *WF_PUSH(arena, &survivors->listed) = survivor;
  }
  return true;
}

static bool read_reason(wf_arena *arena, const wf_yaml *name,
                        const wf_yaml *body, wf_survivors *survivors,
                        wf_error *error) {
  static const char *const keys[] = {"why", "changes-code", "mutants", NULL};
  static const char *const truths[] = {"false", "true", NULL};
  if (!wf_expect_mapping(arena, body, "a reason", keys, error))
    return false;
  const wf_yaml *why = wf_yaml_value(body, "why");
  const wf_yaml *changes = wf_yaml_value(body, "changes-code");
  const wf_yaml *mutants = wf_yaml_value(body, "mutants");
  if (!why || !mutants)
    return WF_FAIL_AT_SITE(error, name->site,
                           "a reason needs 'why' and 'mutants'");
  int changes_code = true;
  if (!wf_expect_scalar(why, "an explanation", error) ||
      (changes && !wf_read_choice(arena, changes, "truth value", truths,
                                  &changes_code, error)) ||
      !wf_expect_mapping(arena, mutants, "'mutants'", NULL, error))
    return false;
  *WF_PUSH(arena, &survivors->reasons) =
      (wf_survivor_reason){name->text, why->text, changes_code};
  for (int i = 0; i < mutants->children.count; i += 2)
    if (!read_targets(arena, mutants->children.items[i]->text,
                      mutants->children.items[i + 1], survivors, error))
      return false;
  return true;
}

bool wf_read_survivors(wf_arena *arena, const char *path,
                       wf_survivors *survivors, wf_error *error) {
  static const char *const keys[] = {"format", "reasons", NULL};
  *survivors = (wf_survivors){0};
  const char *text = wf_read_text(arena, path, SIZE_LIMIT, error);
  const wf_yaml *root = text ? wf_read_yaml(arena, path, text, error) : NULL;
  if (!root || !wf_expect_mapping(arena, root, "the survivors", keys, error))
    return false;
  const wf_yaml *format = wf_yaml_value(root, "format");
  const wf_yaml *reasons = wf_yaml_value(root, "reasons");
  if (!reasons || !format || format->kind != WF_YAML_SCALAR ||
      strcmp(format->text, "1") != 0)
    return WF_FAIL_AT_SITE(error, root->site,
                           "expected 'format: 1' and 'reasons'");
  if (!wf_expect_mapping(arena, reasons, "'reasons'", NULL, error))
    return false;
  for (int i = 0; i < reasons->children.count; i += 2)
    if (!read_reason(arena, reasons->children.items[i],
                     reasons->children.items[i + 1], survivors, error))
      return false;
  return true;
}

bool wf_survives_on(const wf_survivor *survivor, const wf_target *target) {
  return survivor->target.family == target->family &&
         survivor->target.cumode == target->cumode &&
         survivor->target.tgsplit == target->tgsplit;
}

int wf_reason_for(const wf_survivors *survivors, const wf_target *target,
                  const wf_mutant_fate *fate) {
  assert(!fate->killer);
  for (int i = 0; i < survivors->listed.count; i++) {
    const wf_survivor *survivor = &survivors->listed.items[i];
    if (wf_survives_on(survivor, target) &&
        strcmp(survivor->mutant, fate->mutant.description) == 0 &&
        (!fate->changed ||
         survivors->reasons.items[survivor->reason].changes_code))
      return survivor->reason;
  }
  return -1;
}
