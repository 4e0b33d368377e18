// Both forms are read as one stream of maps, arrays and scalars, from which
// three fields of each kernel are kept.
#include "audit/metadata.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

// A kernel's map is in the array "amdhsa.kernels", in the document's map.
enum { KERNEL_DEPTH = 3, DEPTH_LIMIT = 16, SIZE_LIMIT = 1 << 16 };

typedef struct workgroup {
  int size[3], limit;
} workgroup;

typedef struct metadata_walk {
  wf_arena *arena;
  wf_workgroups *workgroups;
  int depth;
  // Of the kernel that is being read.
  const char *name;
  workgroup group;
  enum { NO_KEY, OTHER_KEY, SYMBOL_KEY, SIZE_KEY, LIMIT_KEY } key;
  int dimensions;
} metadata_walk;

static bool is_text(const char *text, size_t length, const char *word) {
  return length == strlen(word) && memcmp(text, word, length) == 0;
}

static void meet_scalar(metadata_walk *walk, const char *text, size_t length,
                        uint64_t number) {
  int size = number < SIZE_LIMIT ? (int)number : 0;
  if (walk->depth == KERNEL_DEPTH + 1 && walk->key == SIZE_KEY &&
      walk->dimensions < 3)
    walk->group.size[walk->dimensions++] = size;
  if (walk->depth != KERNEL_DEPTH)
    return;
  if (walk->key == SYMBOL_KEY && length > strlen(".kd"))
    walk->name = wf_copy_text(walk->arena, text, length - strlen(".kd"));
  if (walk->key == LIMIT_KEY)
    walk->group.limit = size;
  walk->key = walk->key != NO_KEY                                 ? NO_KEY
              : is_text(text, length, ".symbol")                  ? SYMBOL_KEY
              : is_text(text, length, ".reqd_workgroup_size")     ? SIZE_KEY
              : is_text(text, length, ".max_flat_workgroup_size") ? LIMIT_KEY
                                                                  : OTHER_KEY;
}

static void leave_collection(metadata_walk *walk) {
  if (walk->depth == KERNEL_DEPTH && walk->name)
    *WF_MAP_GET(walk->arena, &walk->workgroups->kernels, walk->name,
                strlen(walk->name), workgroup) = walk->group;
  walk->depth--;
  if (walk->depth < KERNEL_DEPTH)
    *walk = (metadata_walk){.arena = walk->arena,
                            .workgroups = walk->workgroups,
                            .depth = walk->depth};
  if (walk->depth == KERNEL_DEPTH)
    walk->key = NO_KEY;
}

void wf_read_yaml_metadata(wf_arena *arena, const char *text,
                           wf_workgroups *workgroups) {
  metadata_walk walk = {.arena = arena, .workgroups = workgroups};
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser))
    return;
  yaml_parser_set_input_string(&parser, (const unsigned char *)text,
                               strlen(text));
  yaml_event_t event;
  for (bool more = true; more && yaml_parser_parse(&parser, &event);
       yaml_event_delete(&event)) {
    const char *value = (const char *)event.data.scalar.value;
    if (event.type == YAML_SCALAR_EVENT)
      meet_scalar(&walk, value, event.data.scalar.length,
                  strtoull(value, NULL, 0));
    else if (event.type == YAML_MAPPING_START_EVENT ||
             event.type == YAML_SEQUENCE_START_EVENT)
      walk.depth++;
    else if (event.type == YAML_MAPPING_END_EVENT ||
             event.type == YAML_SEQUENCE_END_EVENT)
      leave_collection(&walk);
    more = event.type != YAML_STREAM_END_EVENT && walk.depth < DEPTH_LIMIT;
  }
  yaml_parser_delete(&parser);
}

// The forms of MessagePack that the metadata uses. A value, length or count is
// in the first byte, or in the `bytes` after it.
typedef enum packed_kind {
  PACKED_NUMBER,
  PACKED_TEXT,
  PACKED_ARRAY,
  PACKED_MAP
} packed_kind;
static const struct {
  uint8_t first, last, bytes;
  packed_kind kind;
} forms[] = {{0x00, 0x7f, 0, PACKED_NUMBER}, {0x80, 0x8f, 0, PACKED_MAP},
             {0x90, 0x9f, 0, PACKED_ARRAY},  {0xa0, 0xbf, 0, PACKED_TEXT},
             {0xc0, 0xc3, 0, PACKED_NUMBER}, {0xcc, 0xcc, 1, PACKED_NUMBER},
             {0xcd, 0xcd, 2, PACKED_NUMBER}, {0xce, 0xce, 4, PACKED_NUMBER},
             {0xcf, 0xcf, 8, PACKED_NUMBER}, {0xd9, 0xd9, 1, PACKED_TEXT},
             {0xda, 0xda, 2, PACKED_TEXT},   {0xdb, 0xdb, 4, PACKED_TEXT},
             {0xdc, 0xdc, 2, PACKED_ARRAY},  {0xdd, 0xdd, 4, PACKED_ARRAY},
             {0xde, 0xde, 2, PACKED_MAP},    {0xdf, 0xdf, 4, PACKED_MAP}};

// Reads one value, and gives what follows it; or NULL.
static const uint8_t *unpack_value(metadata_walk *walk, const uint8_t *at,
                                   const uint8_t *end) {
  int form = 0;
  while (at < end && form < WF_COUNT(forms) &&
         (*at < forms[form].first || *at > forms[form].last))
    form++;
  if (at == end || form == WF_COUNT(forms) || forms[form].bytes >= end - at ||
      walk->depth == DEPTH_LIMIT)
    return NULL;
  uint64_t number = (uint64_t)(*at++ - forms[form].first);
  for (int i = 0; i < forms[form].bytes; i++)
    number = number << 8 | *at++;
  packed_kind kind = forms[form].kind;
  if (kind != PACKED_NUMBER && number > (uint64_t)(end - at))
    return NULL;
  if (kind == PACKED_NUMBER || kind == PACKED_TEXT) {
    size_t length = kind == PACKED_TEXT ? number : 0;
    meet_scalar(walk, (const char *)at, length, number);
    return at + length;
  }
  walk->depth++;
  for (uint64_t left = kind == PACKED_MAP ? 2 * number : number; at && left;
       left--)
    at = unpack_value(walk, at, end);
  leave_collection(walk);
  return at;
}

void wf_read_packed_metadata(wf_arena *arena, const uint8_t *bytes, size_t size,
                             wf_workgroups *workgroups) {
  unpack_value(&(metadata_walk){.arena = arena, .workgroups = workgroups},
               bytes, bytes + size);
}

void wf_apply_workgroup(const wf_workgroups *workgroups,
                        wf_function *function) {
  const workgroup *group =
      wf_map_find(&workgroups->kernels, function->name, strlen(function->name));
  if (!group)
    return;
  memcpy(function->workgroup_size, group->size, sizeof group->size);
  function->workgroup_limit = group->limit;
}
