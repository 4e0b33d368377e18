// Keeping the smallest example of each group.
#include "search/groups.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum { GROUPS_IN_A_LIST = 2000 };

static int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

int wf_compare_examples(const wf_example *a, const wf_example *b) {
  wf_case first = a->subject, second = b->subject;
  int order = wf_case_size(first) - wf_case_size(second);
  if (order)
    return order;
  uint64_t ours = first.kind->features(first.body),
           theirs = second.kind->features(second.body);
  order = __builtin_popcountll(ours) - __builtin_popcountll(theirs);
  order = order ? order : compare_numbers(ours, theirs);
  order = order ? order : strcmp(a->key, b->key);
  order = order ? order : strcmp(a->target.name, b->target.name);
  return order ? order
               : compare_numbers(first.kind->hash(first.body),
                                 second.kind->hash(second.body));
}

uint64_t wf_kind_of_key(const char *key) {
  return XXH3_64bits(key, strlen(key));
}

uint64_t wf_kind_of_reason(const char *reason) {
  uint64_t hash = 0;
  for (const char *word = reason;
       *word && *word != '\n' &&
       !wf_starts_with(word, ":: ");) { // a memory operand follows
    size_t length = strcspn(word, " \n");
    if (strcspn(word, "0123456789") >= length)
      hash = XXH3_64bits_withSeed(word, length, hash);
    word += length + (word[length] == ' ');
  }
  return hash;
}

static_assert(sizeof(wf_group_name) ==
                  sizeof(wf_list) + sizeof(int) + sizeof(uint64_t),
              "the key of a map has no padding");

wf_group *wf_find_group(const wf_group_table *table, wf_group_name name) {
  assert(name.list < WF_LIST_COUNT && name.target >= 0);
  const int *index = wf_map_find(&table->indexes, &name, sizeof name);
  assert(!index || *index < table->groups.count);
  return index ? &table->groups.items[*index] : NULL;
}

bool wf_is_best_example(const wf_group_table *table, wf_group_name name,
                        const wf_example *example) {
  const wf_group *group = wf_find_group(table, name);
  return !group || wf_compare_examples(example, &group->example) < 0;
}

static const char *keep(wf_arena *arena, const char *text) {
  return text ? wf_copy_text(arena, text, strlen(text)) : NULL;
}

void wf_add_to_group(wf_arena *arena, wf_group_table *table, wf_group_name name,
                     const wf_example *example) {
  assert(example->key && !strchr(example->key, '\n'));
  wf_example offered = *example;
  wf_group *group = wf_find_group(table, name);
  if (!group && table->counts[name.list] >= GROUPS_IN_A_LIST) {
    name.kind = 0;
    offered.key = "other kinds";
    group = wf_find_group(table, name);
  }
  if (!group) {
    *WF_MAP_ADD(arena, &table->indexes, &name, sizeof name, int) =
        table->groups.count;
    group = WF_PUSH(arena, &table->groups);
    *group = (wf_group){.name = name};
    table->counts[name.list]++;
  }
  if (group->cases++ && wf_compare_examples(&offered, &group->example) >= 0)
    return;
  group->revision = ++table->revision;
  group->example = (wf_example){.subject = wf_copy_case(arena, offered.subject),
                                .target = offered.target,
                                .thread = offered.thread,
                                .key = keep(arena, offered.key),
                                .detail = keep(arena, offered.detail),
                                .listing = keep(arena, offered.listing)};
}
