// The lists of a verification: an entry for each key, with its smallest
// example.
#include "verify/run.h"

#include "generate/features.h"
#include "program/litmus.h"

#include <stdlib.h>
#include <string.h>

static struct wf_count *find_slot(const wf_counts *counts, uint64_t key) {
  size_t mask = counts->capacity - 1, index = key * WF_ODD_KEY >> 32;
  while (counts->slots[index & mask].key &&
         counts->slots[index & mask].key != key)
    index++;
  return &counts->slots[index & mask];
}

uint64_t *wf_count_of(wf_counts *counts, uint64_t key) {
  if (2 * counts->used >= counts->capacity) {
    wf_counts old = *counts;
    counts->capacity = old.capacity ? 2 * old.capacity : 1024;
    counts->slots = calloc(counts->capacity, sizeof *counts->slots);
    if (!counts->slots)
      abort();
    for (size_t i = 0; i < old.capacity; i++)
      if (old.slots[i].key)
        *find_slot(counts, old.slots[i].key) = old.slots[i];
    free(old.slots);
  }
  key += !key;
  struct wf_count *slot = find_slot(counts, key);
  counts->used += !slot->key;
  slot->key = key;
  return &slot->count;
}

bool wf_has_key(const wf_counts *counts, uint64_t key) {
  return counts->used && find_slot(counts, key)->key;
}

static const char *keep(wf_run *run, const char *text) {
  return text ? wf_copy_text(run->arena, text, strlen(text)) : NULL;
}

static void add_word(wf_run *run, wf_strings *words, const char *word) {
  if (!wf_has_word(words, word))
    *WF_PUSH(run->arena, words) = keep(run, word);
}

void wf_count_in_list(wf_run *run, wf_list list, const wf_verify_batch *batch,
                      const wf_program *program) {
  pthread_mutex_lock(&run->lock);
  wf_entries *entries = &run->result.lists[list];
  entries->programs++;
  if (batch->source == WF_FROM_CORPUS)
    add_word(run, &entries->corpus_tests, program->name);
  pthread_mutex_unlock(&run->lock);
}

static wf_entry *find_entry(wf_run *run, wf_list list, const char *key) {
  wf_entries *entries = &run->result.lists[list];
  for (int i = 0; i < entries->entries.count; i++)
    if (!strcmp(entries->entries.items[i].key, key))
      return &entries->entries.items[i];
  return NULL;
}

static int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

// By size, then by plainness; the rest only makes the choice independent of
// which worker came first.
static int compare_examples(const wf_entry *a, const wf_entry *b) {
  int order = wf_count_statements(a->program) - wf_count_statements(b->program);
  if (order)
    return order;
  uint64_t first = wf_program_features(a->program),
           second = wf_program_features(b->program);
  order = __builtin_popcountll(first) - __builtin_popcountll(second);
  order = order ? order : compare_numbers(first, second);
  order = order ? order : strcmp(a->key, b->key);
  order = order ? order : strcmp(a->target.name, b->target.name);
  return order ? order
               : compare_numbers(wf_hash_program(a->program),
                                 wf_hash_program(b->program));
}

bool wf_is_best_example(wf_run *run, wf_list list, const wf_entry *example) {
  pthread_mutex_lock(&run->lock);
  const wf_entry *entry = find_entry(run, list, example->key);
  bool best = !entry || compare_examples(example, entry) < 0;
  pthread_mutex_unlock(&run->lock);
  return best;
}

void wf_enter_example(wf_run *run, wf_list list, const wf_entry *example,
                      const wf_cause *cause) {
  pthread_mutex_lock(&run->lock);
  wf_entry *entry = find_entry(run, list, example->key);
  if (!entry) {
    entry = WF_PUSH(run->arena, &run->result.lists[list].entries);
    *entry = (wf_entry){.key = keep(run, example->key)};
    if (cause)
      *WF_PUSH(run->arena, &run->causes[list]) = *cause;
  }
  if (!entry->program || compare_examples(example, entry) < 0) {
    entry->program = wf_copy_program(run->arena, example->program);
    entry->target = example->target;
    entry->thread = example->thread;
    entry->listing = keep(run, example->listing);
    entry->finding = example->finding;
  }
  entry->programs++;
  add_word(run, &entry->targets, example->target.name);
  pthread_mutex_unlock(&run->lock);
}

void wf_enter_target(wf_run *run, wf_list list, int entry,
                     const wf_target *target) {
  pthread_mutex_lock(&run->lock);
  wf_entry *known = &run->result.lists[list].entries.items[entry];
  known->programs++;
  add_word(run, &known->targets, target->name);
  pthread_mutex_unlock(&run->lock);
}

void wf_note_own_bug(wf_run *run, const wf_program *program,
                     const wf_target *target, const char *reason) {
  pthread_mutex_lock(&run->lock);
  wf_text text = {.arena = run->arena};
  wf_appendf(&text, "%s, on %s:\n", reason, target->name);
  wf_print_litmus(&text, program);
  if (!run->result.own_bug)
    run->result.own_bug = wf_text_string(&text);
  pthread_mutex_unlock(&run->lock);
}

static int compare_entries(const void *a, const void *b) {
  return compare_examples(a, b);
}

// In the order in which the user gave them.
static void sort_targets(const wf_targets *given, wf_strings *names) {
  for (int i = 0, next = 0; i < given->count; i++)
    for (int at = next; at < names->count; at++)
      if (!strcmp(names->items[at], given->items[i].name)) {
        const char *name = names->items[at];
        names->items[at] = names->items[next];
        names->items[next++] = name;
      }
}

void wf_sort_entries(wf_verification *result) {
  for (wf_list list = 0; list < WF_LIST_COUNT; list++) {
    wf_entry *entries = result->lists[list].entries.items;
    int count = result->lists[list].entries.count;
    if (count)
      qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    for (int i = 0; i < count; i++)
      sort_targets(&result->options.targets, &entries[i].targets);
  }
}
