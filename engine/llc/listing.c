// Only what ties machine IR to its source and to the assembly is read.
#include "llc/listing.h"

#include "base/text.h"
#include "ir/label.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line == '\n');
}

wf_listing_texts wf_split_dump(wf_arena *arena, const char *dump) {
  static const char opening[] = "# Machine code for function ";
  wf_listing_texts texts = {0};
  for (const char *line = dump; *line; line = next_line(line)) {
    if (texts.count && !texts.items[texts.count - 1].end &&
        wf_starts_with(line, "# End machine code"))
      texts.items[texts.count - 1].end = line;
    if (!wf_starts_with(line, opening))
      continue;
    const char *name = line + strlen(opening);
    const char *colon = memrchr(name, ':', strcspn(name, "\n"));
    texts.count -= texts.count && !texts.items[texts.count - 1].end;
    if (colon)
      *WF_PUSH(arena, &texts) = (wf_listing_text){
          .name = wf_copy_text(arena, name, (size_t)(colon - name)),
          .start = line,
          .is_dump = true};
  }
  texts.count -= texts.count && !texts.items[texts.count - 1].end;
  return texts;
}

static bool ends_document(const char *line) {
  return wf_starts_with(line, "---") || wf_starts_with(line, "...");
}

wf_listing_texts wf_split_mir(wf_arena *arena, const char *mir) {
  wf_listing_texts texts = {0};
  const char *start = mir;
  for (int number = 1, first = 1; *mir; mir = next_line(mir), number++) {
    if (ends_document(mir)) {
      start = mir;
      first = number;
    } else if (wf_starts_with(mir, "name:")) {
      const char *name = mir + strlen("name:");
      name += strspn(name, " \t'\"");
      const char *end = mir;
      while (*end && !ends_document(end))
        end = next_line(end);
      *WF_PUSH(arena, &texts) = (wf_listing_text){
          wf_copy_text(arena, name, strcspn(name, " \t'\"\n")), start, end,
          first, false};
    }
  }
  return texts;
}

static void note_inlined(wf_arena *arena, wf_listing *listing, wf_label call) {
  for (int i = listing->inlined.count - 1; i >= 0; i--)
    if (listing->inlined.items[i] == call)
      return;
  *WF_PUSH(arena, &listing->inlined) = call;
}

// `place` is "FILE:LINE:COLUMN", and then perhaps "@[ " and that of the call.
static wf_label read_label(wf_arena *arena, wf_listing *listing, char *place) {
  char *call = strstr(place, " @[ ");
  wf_label caller = call ? read_label(arena, listing, call + 1) : 0;
  if (call && !caller)
    return 0;
  if (call) {
    note_inlined(arena, listing, caller);
    *call = 0;
  }
  char *column = strrchr(place, ':');
  if (!column || strtol(column + 1, NULL, 10) != WF_LABEL_COLUMN)
    return 0;
  *column = 0;
  const char *line = strrchr(place, ':');
  return line ? wf_inlined_label(caller, strtoul(line + 1, NULL, 10)) : 0;
}

// Ends `text` at the first `mark`, and returns what followed it, or NULL.
static char *cut(char *text, const char *mark) {
  char *at = strstr(text, mark);
  if (!at)
    return NULL;
  *at = 0;
  return at + strlen(mark);
}

// The opcode is the first word that starts with a capital.
static void read_instruction(wf_arena *arena, wf_listing *listing, char *line,
                             int number, bool is_dump) {
  char *opcode = line;
  while (*opcode && !(isupper((unsigned char)*opcode) &&
                      (opcode == line || opcode[-1] == ' ')))
    opcode++;
  char *comment = cut(line, ";");
  if (!*opcode || (comment && comment <= opcode) ||
      wf_starts_with(opcode, "BUNDLE") || wf_starts_with(opcode, "DBG_"))
    return;
  const char *memory = cut(opcode, "::");
  size_t length = strcspn(opcode, " ,");
  char *name = wf_copy_text(arena, opcode, length);
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  bool writes_exec = memmem(line, (size_t)(opcode - line), "$exec", 5) ||
                     strstr(opcode, "implicit-def $exec") ||
                     strstr(opcode, "implicit-def dead $exec");
  static const char *const tails[] = {"implicit", "<regmask", "CustomRegMask",
                                      "debug-location"};
  for (int i = 0; i < WF_COUNT(tails); i++)
    cut(opcode, tails[i]);
  memset(opcode, ' ', length);
  *WF_PUSH(arena, &listing->instructions) =
      (wf_listed_instruction){name,
                              line,
                              memory ? memory : "",
                              writes_exec,
                              number,
                              !is_dump  ? (wf_label)number
                              : comment ? read_label(arena, listing, comment)
                                        : 0};
  listing->blocks.items[listing->blocks.count - 1].end =
      listing->instructions.count;
}

wf_listing wf_read_listing(wf_arena *arena, const wf_listing_text *text) {
  wf_listing listing = {.name = text->name, .line = text->line};
  bool in_body = text->is_dump;
  int number = text->line;
  for (const char *at = text->start; at < text->end;
       at = next_line(at), number++) {
    if (!text->is_dump && !isspace((unsigned char)*at) && *at != '#')
      in_body = wf_starts_with(at, "body:");
    at += text->is_dump ? strspn(at, "0123456789B") : 0; // a slot index
    at += strspn(at, " \t");
    char *line = wf_copy_text(arena, at, strcspn(at, "\n"));
    int count = listing.instructions.count;
    if (in_body && wf_starts_with(line, "bb."))
      *WF_PUSH(arena, &listing.blocks) =
          (wf_listed_block){(int)strtol(line + 3, NULL, 10), count, count};
    else if (in_body && listing.blocks.count && *line != '#' &&
             !wf_starts_with(line, "liveins:") &&
             !wf_starts_with(line, "successors:"))
      read_instruction(arena, &listing, line, number, text->is_dump);
  }
  return listing;
}

int wf_listed_target(const wf_listed_instruction *instruction) {
  const char *block = strstr(instruction->operands, "%bb.");
  return block ? (int)strtol(block + 4, NULL, 10) : -1;
}

// Up to release 15, a descriptor's memory is "custom", and in the constant
// space.
unsigned wf_listed_spaces(const wf_listed_instruction *instruction) {
  enum { GLOBAL = 1 };
  unsigned spaces = 0;
  const char *start = NULL;
  int depth = 0;
  for (const char *at = instruction->memory; *at; at++) {
    if (*at == '(' && !depth++)
      start = at;
    if (*at != ')' || !start || --depth)
      continue;
    size_t length = (size_t)(at - start);
    const char *word = memmem(start, length, "addrspace ", 10);
    long space = word ? strtol(word + 10, NULL, 10) : 0;
    if (space < 0 || space > 31 || memmem(start, length, "Resource\"", 9))
      space = GLOBAL;
    spaces |= 1U << space;
  }
  return spaces;
}

bool wf_is_listed_unshared(const wf_listed_instruction *instruction) {
  enum { REGION = 1 << 2, CONSTANT = 1 << 4 | 1 << 6, PRIVATE = 1 << 5 };
  unsigned spaces = wf_listed_spaces(instruction);
  return spaces && !(spaces & ~(unsigned)(REGION | CONSTANT | PRIVATE));
}

bool wf_listed_says(const wf_listed_instruction *instruction,
                    const char *word) {
  const char *memory = instruction->memory;
  for (const char *at = memory; (at = strstr(at, word)); at++)
    if ((at == memory || at[-1] == ' ' || at[-1] == '(') &&
        at[strlen(word)] == ' ')
      return true;
  return false;
}

wf_ordering wf_listed_ordering(const wf_listed_instruction *instruction,
                               int nth) {
  for (const char *at = instruction->memory; (at = strchr(at, ' '));) {
    size_t length = strcspn(++at, " ");
    for (wf_ordering each = WF_UNORDERED; each < WF_ORDERING_COUNT; each++)
      if (strlen(wf_ordering_name(each)) == length &&
          memcmp(at, wf_ordering_name(each), length) == 0 && !nth--)
        return each;
  }
  return WF_PLAIN;
}

wf_unit wf_memory_unit_named(const char *opcode) {
  static const struct {
    const char *prefix;
    wf_unit unit;
  } units[] = {{"global_", WF_UNIT_GLOBAL}, {"cluster_", WF_UNIT_GLOBAL},
               {"tensor_", WF_UNIT_GLOBAL}, {"flat_", WF_UNIT_FLAT},
               {"buffer_", WF_UNIT_BUFFER}, {"tbuffer_", WF_UNIT_BUFFER},
               {"image_", WF_UNIT_IMAGE},   {"scratch_", WF_UNIT_SCRATCH},
               {"ds_", WF_UNIT_DS},         {"s_load_", WF_UNIT_SMEM},
               {"s_store_", WF_UNIT_SMEM},  {"s_atomic_", WF_UNIT_SMEM},
               {"s_buffer_", WF_UNIT_SMEM}, {"s_dcache_", WF_UNIT_SMEM}};
  for (int i = 0; *opcode != 'v' && i < WF_COUNT(units); i++)
    if (wf_starts_with(opcode, units[i].prefix))
      return units[i].unit;
  return WF_UNIT_UNKNOWN;
}

wf_verb wf_memory_verb_named(const char *opcode) {
  if (strstr(opcode, "_wb") || strstr(opcode, "_inv"))
    return WF_VERB_CACHE;
  if (strstr(opcode, "_atomic_"))
    return WF_VERB_ATOMIC;
  if (strstr(opcode, "_load") || strstr(opcode, "_read"))
    return WF_VERB_LOAD;
  bool stores = strstr(opcode, "_store") || strstr(opcode, "_write");
  return stores && !strstr(opcode, "xchg") ? WF_VERB_STORE : WF_VERB_OTHER;
}

bool wf_is_counter_wait_named(const char *opcode) {
  return wf_ends_with(opcode, "asyncmark") ||
         (wf_starts_with(opcode, "s_wait") &&
          fnmatch("s_wait@(cnt|*_*cnt)?(_soft)", opcode, FNM_EXTMATCH) == 0);
}
