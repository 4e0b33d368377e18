// Comparing, spelling and naming causes.
#include "reduce/cause.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { ID_WORDS_LIMIT = 56 };

static wf_strings split(wf_arena *arena, const char *text,
                        const char *separators) {
  wf_strings words = {0};
  while (text && *(text += strspn(text, separators))) {
    size_t length = strcspn(text, separators);
    *WF_PUSH(arena, &words) = wf_copy_text(arena, text, length);
    text += length;
  }
  return words;
}

wf_strings wf_split_flags(wf_arena *arena, const char *flags) {
  return split(arena, flags, " \t\n");
}

static void add_flag(wf_arena *arena, wf_cause *cause, const char *flag) {
  if (wf_has_word(&cause->flags, flag))
    return;
  const char **at = WF_PUSH(arena, &cause->flags);
  for (; at > cause->flags.items && strcmp(at[-1], flag) > 0; at--)
    *at = at[-1];
  *at = flag;
}

wf_cause wf_cause_of(wf_arena *arena, const char *signature,
                     const wf_program *program, int thread) {
  return wf_cause_with(arena, signature, wf_traits_of(program, thread),
                       program->form, program->llc_args);
}

wf_cause wf_cause_with(wf_arena *arena, const char *signature, wf_traits traits,
                       unsigned form, const char *llc_args) {
  wf_cause cause = {
      .signature = wf_format(arena, "%s", signature),
      .traits = traits,
      .form = form,
  };
  for (wf_trait trait = WF_TRAIT_DMA; trait < WF_TRAIT_COUNT; trait++)
    if (wf_ends_with(cause.signature,
                     wf_trait_name(trait))) // it says so already
      cause.traits &= ~(1U << trait);
  wf_strings flags = wf_split_flags(arena, llc_args);
  for (int i = 0; i < flags.count; i++)
    add_flag(arena, &cause, flags.items[i]);
  cause.open = wf_count_features(&cause) > 0;
  return cause;
}

wf_cause wf_copy_cause(wf_arena *arena, const wf_cause *cause) {
  wf_cause copy = *cause;
  copy.signature = wf_format(arena, "%s", cause->signature);
  copy.id = cause->id ? wf_format(arena, "%s", cause->id) : NULL;
  copy.blame = wf_copy_blame(arena, &cause->blame);
  copy.flags = (wf_strings){0};
  for (int i = 0; i < cause->flags.count; i++) {
    assert(!i || strcmp(cause->flags.items[i - 1], cause->flags.items[i]) < 0);
    *WF_PUSH(arena, &copy.flags) =
        wf_format(arena, "%s", cause->flags.items[i]);
  }
  return copy;
}

static bool has_features_of(const wf_cause *whole, const wf_cause *part) {
  for (int i = 0; i < part->flags.count; i++)
    if (!wf_has_word(&whole->flags, part->flags.items[i]))
      return false;
  return !(part->traits & ~whole->traits) && !(part->form & ~whole->form);
}

bool wf_cause_within(const wf_cause *part, const wf_cause *whole) {
  return has_features_of(whole, part) &&
         strcmp(part->signature, whole->signature) == 0;
}

bool wf_cause_covers(const wf_cause *cause, const wf_cause *found) {
  wf_cause widest = *cause;
  widest.traits |= WF_INCIDENTAL_TRAITS;
  return wf_cause_within(cause, found) &&
         (cause->open || wf_cause_within(found, &widest));
}

bool wf_cause_accounts_for(const wf_cause *cause, const wf_cause *found) {
  if (!cause->any_fault && !wf_is_same_fault(&cause->blame, &found->blame))
    return false;
  if (!cause->blame.fault)
    return wf_cause_covers(cause, found);
  return found->blame.kind == WF_BLAME_DIFFERENCE ||
         found->blame.kind == WF_BLAME_DEED || has_features_of(found, cause);
}

// A lost wait shows as any of these, by what was in flight. DMA is tracked
// apart.
static bool lacks_a_wait(const char *signature) {
  return (wf_starts_with(signature, "wait:") &&
          !wf_ends_with(signature, ":dma")) ||
         strcmp(signature, "writeback") == 0;
}

static bool lacks_a_scope(const char *signature) {
  return wf_starts_with(signature, "scope:");
}

bool wf_is_sibling_of(const wf_cause *cause, const wf_cause *head) {
  wf_cause first = *head, second = *cause;
  first.traits &= ~(wf_traits)WF_INCIDENTAL_TRAITS;
  second.traits &= ~(wf_traits)WF_INCIDENTAL_TRAITS;
  second.signature = first.signature;
  if (!wf_count_features(head) || !wf_cause_within(&first, &second))
    return false;
  if (first.traits == 1U << WF_TRAIT_BUFFER ||
      first.traits == 1U << WF_TRAIT_UNIFORM)
    return true;
  return wf_cause_within(&second, &first) &&
         ((lacks_a_wait(head->signature) && lacks_a_wait(cause->signature)) ||
          (lacks_a_scope(head->signature) && lacks_a_scope(cause->signature)));
}

int wf_count_features(const wf_cause *cause) {
  return __builtin_popcount(cause->traits & ~(wf_traits)WF_INCIDENTAL_TRAITS) +
         __builtin_popcount(cause->form) + cause->flags.count;
}

wf_strings wf_cause_features(wf_arena *arena, const wf_cause *cause) {
  wf_strings features = {0};
  for (int trait = 0; trait < WF_TRAIT_COUNT; trait++)
    if (cause->traits >> trait & 1)
      *WF_PUSH(arena, &features) = wf_trait_name((wf_trait)trait);
  for (int form = 0; form < WF_FORM_COUNT; form++)
    if (cause->form >> form & 1)
      *WF_PUSH(arena, &features) =
          wf_format(arena, "form=%s", wf_form_name(form));
  for (int i = 0; i < cause->flags.count; i++)
    *WF_PUSH(arena, &features) = cause->flags.items[i];
  return features;
}

const char *wf_spell_cause(wf_arena *arena, const wf_cause *cause) {
  wf_strings features = wf_cause_features(arena, cause);
  return wf_format(arena, "%s%s%s", cause->signature,
                   features.count ? " with " : "",
                   wf_joined(arena, &features, ", "));
}

static bool add_feature(wf_arena *arena, wf_cause *cause, const char *word,
                        wf_error *error) {
  // The traits, and then the forms.
  wf_strings names =
      wf_cause_features(arena, &(wf_cause){.traits = ~0U, .form = ~0U});
  assert(names.count == WF_TRAIT_COUNT + WF_FORM_COUNT);
  int found = 0;
  while (found < names.count && strcasecmp(names.items[found], word) != 0)
    found++;
  if (found < WF_TRAIT_COUNT)
    cause->traits |= 1U << found;
  else if (found < names.count)
    cause->form |= 1U << (found - WF_TRAIT_COUNT);
  else if (word[0] == '-')
    add_flag(arena, cause, word);
  else
    return wf_fail(error, "'%s' is not a feature of a cause%s", word,
                   wf_suggestion(arena, word, names.items, names.count));
  return true;
}

bool wf_parse_cause(wf_arena *arena, const char *text, wf_cause *cause,
                    wf_error *error) {
  const char *with = strstr(text, " with ");
  size_t length = with ? (size_t)(with - text) : strlen(text);
  *cause = (wf_cause){.signature = wf_copy_text(arena, text, length)};
  if (!length)
    return wf_fail(error, "a cause starts with its signature");
  wf_strings words = split(arena, with ? with + strlen(" with ") : "", " \t\n");
  for (int i = 0; i < words.count; i++) {
    const char *word = words.items[i]; // a flag may have commas within it
    size_t size = strlen(word) - wf_ends_with(word, ",");
    if (!add_feature(arena, cause, wf_copy_text(arena, word, size), error))
      return false;
  }
  cause->open = wf_count_features(cause) > 0;
  return true;
}

const char *wf_cause_id(wf_arena *arena, const wf_cause *cause) {
  if (cause->id)
    return wf_format(arena, "%s", cause->id);
  const char *spelling = wf_spell_cause(arena, cause);
  if (cause->distinguished)
    spelling = wf_format(arena, "%s\n%s", spelling,
                         cause->blame.fault ? cause->blame.fault : "");
  wf_strings features = wf_cause_features(arena, cause);
  const char *words = wf_format(arena, "%s %s ", cause->signature,
                                wf_joined(arena, &features, " "));
  wf_text id = {.arena = arena};
  for (const char *at = words; *at && id.length < ID_WORDS_LIMIT; at++)
    if (isalnum((unsigned char)*at))
      wf_append_bytes(&id, at, 1);
    else if (id.length && id.data[id.length - 1] != '-')
      wf_append(&id, "-");
  wf_appendf(&id, "%s%06x", wf_ends_with(wf_text_string(&id), "-") ? "" : "-",
             (unsigned)(XXH3_64bits(spelling, strlen(spelling)) & 0xffffff));
  return wf_text_string(&id);
}
