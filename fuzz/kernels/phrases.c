// Expanding phrases.inc for a target. An image intrinsic is named as its
// instruction is, and the words of the name say what its operands are.
#include "kernels/phrases.h"

#include "base/text.h"
#include "kernels/forms.h"
#include "kernels/mnemonics.h"

#include <string.h>

static const struct {
  wf_phrase_group group;
  const char *mnemonics, *text;
} rows[] = {
#define PHRASE(group, mnemonics, text) {WF_PHRASES_##group, mnemonics, text},
#include "kernels/phrases.inc"
};

typedef struct expander {
  wf_arena *arena;
  wf_family family;
  wf_strings *row;
} expander;

static const char *with_choice(wf_arena *arena, const char *text, int number,
                               const char *choice) {
  const char *mark = wf_format(arena, "#%d", number);
  for (const char *at; (at = strstr(text, mark));)
    text = wf_format(arena, "%.*s%s%s", (int)(at - text), text, choice,
                     at + strlen(mark));
  return text;
}

static bool has_any(const expander *e, const char *names) {
  for (const char *at = names; *at; at += strcspn(at, " "), at += *at == ' ') {
    const char *name = wf_copy_text(e->arena, at, strcspn(at, " "));
    if (wf_opcode_named(e->arena, name)->families >> e->family & 1)
      return true;
  }
  return !*names;
}

static void expand(const expander *e, const char *names, const char *text,
                   int number) {
  const char *open = strchr(text, '{');
  while (open && open[strcspn(open, "|}")] != '|')
    open = strchr(open + 1, '{');
  if (!open) {
    if (has_any(e, names))
      *WF_PUSH(e->arena, e->row) = text;
    return;
  }
  const char *close = strchr(open, '}');
  for (const char *at = open; at < close; at += 1 + strcspn(at + 1, "|}")) {
    const char *choice = wf_copy_text(e->arena, at + 1, strcspn(at + 1, "|}"));
    const char *chosen = wf_format(e->arena, "%.*s%s%s", (int)(open - text),
                                   text, choice, close + 1);
    expand(e, with_choice(e->arena, names, number, choice),
           with_choice(e->arena, chosen, number, choice), number + 1);
  }
}

static bool says(const char *name, const char *word) {
  size_t length = strlen(word);
  for (const char *at = name; (at = strchr(at, '.')); at++)
    if (!strncmp(at + 1, word, length) && strchr(".", at[1 + length]))
      return true;
  return false;
}

// The operands come in the order of AMDGPUUsage: offset, bias, comparison,
// derivatives, coordinates, and then a level or a clamp.
static const char *sampling_phrase(wf_arena *arena, const char *mnemonic) {
  char *name = wf_format(arena, "%s", mnemonic);
  for (char *at = name; (at = strchr(at, '_'));)
    *at = '.';
  bool short_slopes = says(name, "g16"), gathers = says(name, "gather4");
  if (short_slopes)
    *strrchr(name, '.') = 0;
  const char *slope = short_slopes ? "[half], " : "[float], ";
  bool sloped = says(name, "d") || says(name, "cd");
  return wf_format(
      arena,
      "%s = @%s.2d.~%s.f32(%s, %s%s%s%s[float], [float], %s$image, $sampler, "
      "i1 false, i32 0, i32 0)",
      gathers ? "<4 x float>" : "{float|<2 x float>|<4 x float>}", name,
      sloped            ? (short_slopes ? ".f16" : ".f32")
      : says(name, "b") ? ".f32"
                        : "",
      gathers ? "i32 1" : "$mask", says(name, "o") ? "[i32], " : "",
      says(name, "b") ? "[float], " : "", says(name, "c") ? "[float], " : "",
      sloped ? wf_format(arena, "%s%s%s%s", slope, slope, slope, slope) : "",
      says(name, "l") || says(name, "cl") ? "[float], " : "");
}

// One row for each of the opcode table's.
static void add_samples(wf_arena *arena, wf_family family,
                        wf_phrase_book *book) {
  for (int i = 0; i < wf_opcode_class_count; i++) {
    wf_strings row = {0};
    for (int k = 0; k < book->mnemonics[i].count; k++) {
      const char *name = book->mnemonics[i].items[k];
      if (wf_starts_with(name, "image_sample") ||
          (wf_starts_with(name, "image_gather") && !wf_ends_with(name, "4h")))
        expand(&(expander){arena, family, &row}, "",
               sampling_phrase(arena, name), 1);
    }
    if (row.count)
      *WF_PUSH(arena, &book->rows[WF_PHRASES_SAMPLE]) = row;
  }
}

static bool has_group(const wf_target *target, wf_phrase_group group) {
  if (group >= WF_PHRASES_LDS && target->tgsplit)
    return false;
  return wf_processor_has(target, group == WF_PHRASES_DMA      ? WF_HAS_LDS_DMA
                                  : group == WF_PHRASES_SAMPLE ? WF_HAS_SAMPLER
                                  : group == WF_PHRASES_RAY    ? WF_HAS_RAY_UNIT
                                                               : 0);
}

wf_phrase_book wf_list_phrases(wf_arena *arena, const wf_target *target) {
  wf_phrase_book book = {.mnemonics =
                             wf_mnemonics_by_row(arena, target->family)};
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_strings row = {0};
    if (has_group(target, rows[i].group))
      expand(&(expander){arena, target->family, &row}, rows[i].mnemonics,
             rows[i].text, 1);
    if (row.count)
      *WF_PUSH(arena, &book.rows[rows[i].group]) = row;
  }
  if (has_group(target, WF_PHRASES_SAMPLE))
    add_samples(arena, target->family, &book);
  for (int i = 1; i < wf_opcode_class_count; i++) {
    wf_strings forms =
        wf_machine_forms(arena, target->family, &book.mnemonics[i]);
    bool uses_lds = forms.count && strstr(forms.items[0], "addrspace 3");
    if (forms.count && (!uses_lds || has_group(target, WF_PHRASES_LDS)))
      *WF_PUSH(arena, &book.forms) = forms;
  }
  return book;
}
